#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace netling {

/// Marks a missing number or date.
inline constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

/// What a cell says beside its number.
enum class Qualifier : std::uint8_t {
  none,
  accounting,  ///< `$(5)`, `5,-`, or `$ -` for zero.
  limit,       ///< `<0.5`, which is read as the limit itself.
  footnote,    ///< `12*`, `12 [a]`, `12 p`.
  flag,        ///< `12 d`: letters that could also be a unit.
  credit,      ///< `12 CR`, whose sign is for the column to say.
  debit,       ///< `12 DR`, which is negative.
};
inline constexpr std::size_t qualifier_count = 7;

/// What a cell is worth with each decimal mark, and NaN where it is no number with that mark.
/// `1,234` is 1234 with the point and 1.234 with the comma.
struct NumberReading {
  double with_point = no_number;
  double with_comma = no_number;

  bool is_plain_whole = false;  ///< Written just as number_text() would write it.
  bool is_bare = false;         ///< Of read_measure(): the unit was left off.
  Qualifier qualifier = Qualifier::none;
  std::string_view sign{};  ///< `%` or a currency, in the first of its spellings::signs.

  /// The value with `decimal`, or else with the other mark.
  [[nodiscard]] double value(char decimal) const;
  [[nodiscard]] bool is_number() const;
};

/// Reads a trimmed cell. It may have thousands separators, a currency or percent sign (which
/// changes nothing: `12%` is 12), an accountant's minus (`(5)` or `5-`) and a Qualifier.
NumberReading read_number(std::string_view cell);

/// A number as programs write it (`-1.5e3`), or NaN.
double plain_number(std::string_view cell);

/// Writes a number to at most `digits` significant digits, and a whole one in full.
std::string number_text(double number, int digits = 15);

}  // namespace netling
