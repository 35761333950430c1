#pragma once

#include <string_view>

#include "data/table.h"

namespace netling {

/// The unit of times of day and of long durations, which are read as hours: `13:45` is 13.75.
inline constexpr std::string_view clock_unit = "hh:mm";
/// The unit of a stopwatch's times, which are read as seconds: `13:45` is 825.
inline constexpr std::string_view stopwatch_unit = "mm:ss";
/// The unit of times such as `42:15` with nothing to say whether they are hours or minutes. They
/// are read in the unit of their first field: 42.25.
inline constexpr std::string_view two_field_unit = "nn:nn";

inline bool is_time_unit(std::string_view unit) {
  return unit == clock_unit || unit == stopwatch_unit || unit == two_field_unit;
}

/// Reads `1:04:35`, `58:12`, `1h 5m` or `2 days 03:00:00` in one of those units, and in the first
/// also a time of day. NaN for any other cell.
double read_duration(std::string_view cell, std::string_view unit);

/// The one of those units that suits a column's cells, or nothing when they are not times. Plain
/// numbers among them are passed over.
std::string_view time_unit_of(const Column& column);

}  // namespace netling
