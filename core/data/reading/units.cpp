#include "data/reading/units.h"

#include <cmath>

#include "data/characters.h"
#include "data/reading/adornments.h"
#include "data/reading/durations.h"

namespace netling {
namespace {

/// Up to the last digit before a unit's first letter, as a unit may have digits too: `12 m2`.
std::size_t number_length(std::string_view cell) {
  std::size_t length = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (is_digit(cell[at])) length = at + 1;
    const bool is_exponent =
        (cell[at] | 32) == 'e' && at == length && has_digit(cell.substr(at, 3));
    if (length > 0 && is_letter(cell[at]) && !is_exponent) break;
  }
  return length;
}

std::string_view singular(std::string_view unit) {
  return unit.size() > 2 && unit.ends_with('s') ? unit.substr(0, unit.size() - 1) : unit;
}

}  // namespace

std::string_view unit_of(std::string_view cell) {
  constexpr std::size_t longest_unit = 16;
  cell = without_footnote(cell);
  const std::size_t length = number_length(cell);
  const std::string_view unit = trimmed(cell.substr(length));
  if (length == 0 || unit.empty() || unit.size() > longest_unit) return {};
  // Not what follows the digits of `12.jpg` or `12@example.com`.
  return is_letter(unit[0]) || (unit[0] & 0x80) != 0 || unit == "\"" ? unit : std::string_view();
}

std::string_view unit_or_sign_of(std::string_view cell) {
  if (const NumberReading reading = read_number(cell); !reading.sign.empty()) return reading.sign;
  const std::string_view unit = unit_of(cell);
  return !unit.empty() && read_measure(cell, unit).is_number() ? unit : std::string_view();
}

[[gnu::noinline]] NumberReading read_measure(std::string_view cell, std::string_view unit) {
  if (unit.empty()) return read_number(cell);
  const std::string_view measure = without_footnote(cell);
  if (is_time_unit(unit)) {
    if (const double time = read_duration(measure, unit); !std::isnan(time)) return {time, time};
  }
  const std::size_t length = number_length(measure);
  const std::string_view written = trimmed(measure.substr(length));
  if (!written.empty() && !is_same_unit(written, unit)) return {};
  NumberReading reading = read_number(measure.substr(0, length));
  reading.is_plain_whole = false;
  reading.is_bare = written.empty();
  if (measure.size() < cell.size()) reading.qualifier = Qualifier::footnote;
  return reading;
}

bool is_same_unit(std::string_view a, std::string_view b) { return singular(a) == singular(b); }

}  // namespace netling
