#pragma once

#include <array>
#include <string>
#include <string_view>

#include "data/read_options.h"
#include "data/reading/numbers.h"

namespace netling {

/// Two digits stand for 1969 to 2068, as in POSIX, where nothing speaks against it.
inline constexpr int usual_first_year = 1969;

/// What a cell is worth in each order, in days since 1970 (UTC), and NaN where it is no date in
/// that order. A date that has its year first in full, or its month by name, is the same in all.
struct DateReading {
  std::array<double, 3> by_order{no_number, no_number, no_number};  ///< dmy, mdy, ymd
  bool dotted = false;  ///< Written as 1.2.2020, which nobody does with the month first.
  bool has_short_year = false;
  bool has_unknown_zone = false;  ///< Its time is then taken as it stands.

  /// With no order known, the first that fits.
  [[nodiscard]] double value(DateOrder order) const;
  [[nodiscard]] bool is_date() const;
};

/// Reads a trimmed cell: `2020-01-31`, `31/1/20`, `31 Jan 2020`, `January 31st, 2020`, `20200131`
/// or `2020-01`, with or without a weekday before it and a time and zone after it. A year of two
/// digits is one of the hundred from `first_year`.
DateReading read_date(std::string_view cell, int first_year = usual_first_year);

/// The year of a date in days since 1970.
int year_of(double days);

/// Reads `13:45` or `1:45:30 pm` as seconds after midnight UTC. NaN for any other cell.
double read_time(std::string_view cell);

/// `2020-01-31`, or `2020-01-31T12:00:00Z` when there is a time of day.
std::string date_text(double days);

/// `dmy`, `mdy` or `ymd`.
const char* order_name(DateOrder order);
DateOrder order_named(std::string_view name);

}  // namespace netling
