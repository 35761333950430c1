#include "data/reading/numbers.h"

#include <array>
#include <cmath>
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

std::string number_text(double number, int digits) {
  std::array<char, 32> text{};
  if (std::abs(number) < 1e16 && number == std::trunc(number)) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  std::snprintf(text.data(), text.size(), "%.*g", digits, number);
  return text.data();
}

}  // namespace netling
