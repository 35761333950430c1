#include "data/reading/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include "data/characters.h"
#include "data/reading/adornments.h"

namespace netling {
namespace {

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

/// As programs write numbers, and failing that as people do.
NumberReading read_long_number(std::string_view cell) {
  if (cell[0] == '\xef' && cell.size() <= 64) {  // perhaps full-width digits
    if (const std::string narrow = folded(cell); narrow != cell) return read_number(narrow);
  }
  if (const double number = plain_number(cell); !std::isnan(number) && cell[0] != '+') {
    return {number, cell.find('.') == std::string_view::npos ? number : no_number};
  }
  // Only a zero that is written as a dash has no digit.
  const bool has_dash = cell.front() == '-' || cell.back() == '-';
  return has_dash || has_digit(cell) ? read_adorned(cell) : NumberReading();
}

}  // namespace

double NumberReading::value(char decimal) const {
  const double wanted = decimal == ',' ? with_comma : with_point;
  if (!std::isnan(wanted)) return wanted;
  return decimal == ',' ? with_point : with_comma;
}

bool NumberReading::is_number() const { return !std::isnan(value('.')); }

NumberReading read_number(std::string_view cell) {
  if (NumberReading reading; cell.empty() || read_short_number(cell, reading)) return reading;
  return read_long_number(cell);
}

namespace {

/// What `%.*g` writes, several times as fast. Nothing where that has a positive exponent, or where
/// the error of one product could change its rounding.
std::string short_number_text(double number, int digits) {
  static constexpr auto powers = [] {
    std::array<double, 23> tens{1};  // all of which are exact
    for (std::size_t at = 1; at < tens.size(); ++at) tens[at] = 10 * tens[at - 1];
    return tens;
  }();
  double size = std::abs(number);
  if (digits < 1 || digits > 9 || !(size > 1e-60 && size < powers[digits] - 1)) return {};
  int exponent = digits - 1;
  for (; size < 1e-8; exponent -= 8) size *= 1e8;
  int shift = 0;
  while (size * powers[shift] < powers[digits - 1]) ++shift;
  size *= powers[shift];
  exponent -= shift;
  const double whole = std::floor(size + 0.5);
  if (std::abs(size - whole) > 0.4999 || whole >= powers[digits]) return {};

  std::string text = std::to_string(static_cast<std::uint32_t>(whole));
  const bool is_scientific = exponent < -4;
  if (exponent < 0 && !is_scientific) text.insert(0, -exponent, '0');
  text.insert(std::max(exponent, 0) + 1, 1, '.');
  while (text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
  if (is_scientific) (text += exponent > -10 ? "e-0" : "e-") += std::to_string(-exponent);
  if (number < 0) text.insert(0, 1, '-');
  return text;
}

}  // namespace

std::string number_text(double number, int digits) {
  std::array<char, 32> text{};
  if (std::abs(number) < 1e16 && number == std::trunc(number)) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  if (std::string quick = short_number_text(number, digits); !quick.empty()) return quick;
  std::snprintf(text.data(), text.size(), "%.*g", digits, number);
  return text.data();
}

}  // namespace netling
