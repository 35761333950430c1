#include "data/reading/units.h"

#include <cmath>

#include "data/characters.h"
#include "data/reading/dates.h"

namespace netling {
namespace {

/// Up to the last digit before a unit's first letter, as a unit may have digits too: `12 m2`.
std::size_t number_length(std::string_view cell) {
  std::size_t length = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (is_digit(cell[at])) length = at + 1;
    if (length > 0 && is_letter(cell[at])) break;
  }
  return length;
}

std::string_view singular(std::string_view unit) {
  return unit.size() > 2 && unit.ends_with('s') ? unit.substr(0, unit.size() - 1) : unit;
}

}  // namespace

std::string_view unit_of(std::string_view cell) {
  constexpr std::size_t longest_unit = 16;
  if (!std::isnan(read_time(cell))) return clock_unit;
  const std::size_t length = number_length(cell);
  const std::string_view unit = trimmed(cell.substr(length));
  if (length == 0 || unit.empty() || unit.size() > longest_unit) return {};
  // Not what follows the digits of `12.jpg` or `12@example.com`.
  return is_letter(unit[0]) || (unit[0] & 0x80) != 0 || unit == "\"" ? unit : std::string_view();
}

NumberReading read_measure(std::string_view cell, std::string_view unit) {
  if (unit.empty()) return read_number(cell);
  if (unit == clock_unit) {
    const double hours = read_time(cell) / 3600;
    return {hours, hours};
  }
  const std::size_t length = number_length(cell);
  if (!is_same_unit(trimmed(cell.substr(length)), unit)) return {};
  return read_number(cell.substr(0, length));
}

bool is_same_unit(std::string_view a, std::string_view b) { return singular(a) == singular(b); }

}  // namespace netling
