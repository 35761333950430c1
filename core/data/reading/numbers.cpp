#include "data/reading/numbers.h"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>
#include <cstdio>

#include "common/limits.h"
#include "data/characters.h"

namespace netling {
namespace {

constexpr std::size_t longest_written_number = 64;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Takes a sign from the start of `text`: -1 for a minus, and otherwise 1.
int take_sign(std::string_view& text) {
  if (take_prefix(text, "-") || take_prefix(text, "−")) return -1;
  take_prefix(text, "+");
  return 1;
}

/// Digits in the groups of three (or two, as in India) that thousands separators make, then a
/// fraction and an exponent.
double grouped_number(std::string_view text, char decimal) {
  std::array<char, longest_written_number> plain{};
  std::size_t length = 0;
  std::size_t group = 0;  // digits since the last separator
  bool grouped = false;
  while (!text.empty()) {
    if (is_digit(text.front())) {
      plain[length++] = text.front();
      text.remove_prefix(1);
      ++group;
    } else if (take_prefix(text, decimal == '.' ? "," : ".") || take_prefix(text, " ") ||
               take_prefix(text, "'") || take_prefix(text, "’") || take_prefix(text, "\u00a0") ||
               take_prefix(text, "\u202f")) {
      if (group < (grouped ? 2 : 1) || group > 3 || plain[0] == '0') return no_number;
      grouped = true;
      group = 0;
    } else {
      break;
    }
  }
  if (grouped && group != 3) return no_number;
  for (const char letter : text) {
    if (letter == '.' && decimal != '.') return no_number;
    plain[length++] = letter == decimal ? '.' : letter;
  }
  return plain_number({plain.data(), length});
}

/// Most cells are up to 15 digits with perhaps a minus and a point. Those digits and the power of
/// ten are exact doubles, so one division rounds correctly. False for any other cell.
bool read_short_number(std::string_view cell, NumberReading& reading) {
  const char* at = cell.data();
  const char* end = at + cell.size();
  const bool negative = *at == '-';
  if (negative) ++at;
  const char* first = at;
  const char* point = nullptr;
  if (at == end || end - at > 15 || !is_digit(*at)) return false;
  std::int64_t digits = 0;
  std::int64_t power = 1;
  for (; at < end; ++at) {
    if (is_digit(*at)) {
      digits = 10 * digits + (*at - '0');
      if (point != nullptr) power *= 10;
    } else if (*at == '.' && point == nullptr) {
      point = at;
    } else {
      return false;
    }
  }
  reading.with_point =
      static_cast<double>(negative ? -digits : digits) / static_cast<double>(power);
  if (point == nullptr) {
    reading.with_comma = reading.with_point;
    reading.is_plain_whole = *first != '0' || cell.size() == 1;
  } else if (power == 1000 && point - first <= 3 && *first != '0') {  // 1.234
    reading.with_comma = static_cast<double>(negative ? -digits : digits);
  }
  return true;
}

bool is_unit(std::string_view text) {
  return text.empty() ||
         is_one_of(
             text,
             "% $ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₪ ₱ ₫ ฿ ¢ R$ US$ A$ C$ CA$ AU$ NZ$ HK$ Rs Rs. kr kr. zł Kč "
             "USD EUR GBP CHF JPY CNY INR CAD AUD SEK NOK DKK PLN BRL");
}

}  // namespace

double NumberReading::value(char decimal) const {
  const double wanted = decimal == ',' ? with_comma : with_point;
  if (!std::isnan(wanted)) return wanted;
  return decimal == ',' ? with_point : with_comma;
}

bool NumberReading::is_number() const { return !std::isnan(value('.')); }

double plain_number(std::string_view cell) {
  double number = no_number;
  const char* start = cell.data();
  const char* end = start + cell.size();
  const auto result = fast_float::from_chars(start, end, number);
  return result.ptr == end && std::abs(number) <= limits::number ? number : no_number;
}

NumberReading read_number(std::string_view cell) {
  if (NumberReading reading; cell.empty() || read_short_number(cell, reading)) return reading;
  if (cell[0] == '\xef' && cell.size() <= longest_written_number) {  // perhaps full-width digits
    if (const std::string narrow = folded(cell); narrow != cell) return read_number(narrow);
  }
  if (!has_digit(cell)) return {};
  if (const double number = plain_number(cell); !std::isnan(number) && cell[0] != '+') {
    return {number, cell.find('.') == std::string_view::npos ? number : no_number};
  }
  if (cell.size() > longest_written_number) return {};

  int sign = 1;
  if (cell.starts_with('(') && cell.ends_with(')')) {
    sign = -1;
    cell = cell.substr(1, cell.size() - 2);
  } else if (cell.ends_with('-') && is_digit(cell[0])) {
    sign = -1;
    cell.remove_suffix(1);
  }
  sign *= take_sign(cell);
  std::size_t first = 0;
  while (first < cell.size() && !is_digit(cell[first])) ++first;
  if (first == cell.size()) return {};
  std::size_t end = cell.size();
  while (!is_digit(cell[end - 1])) --end;
  if (first > 0 && (cell[first - 1] == '.' || cell[first - 1] == ',') &&
      !is_unit(cell.substr(0, first))) {
    --first;
  }
  std::string_view before = trimmed(cell.substr(0, first));
  if (before.ends_with('-') && sign > 0 && before.size() > 1) {  // $-5
    sign = -1;
    before = trimmed(before.substr(0, before.size() - 1));
  }
  if (!is_unit(before) || !is_unit(trimmed(cell.substr(end)))) return {};

  const std::string_view digits = cell.substr(first, end - first);

  return {sign * grouped_number(digits, '.'), sign * grouped_number(digits, ',')};
}

std::string number_text(double number, int digits) {
  std::array<char, 32> text{};
  if (std::abs(number) < 1e16 && number == std::trunc(number)) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  std::snprintf(text.data(), text.size(), "%.*g", digits, number);
  return text.data();
}

}  // namespace netling
