#pragma once

#include <string_view>

#include "data/reading/numbers.h"

namespace netling {

/// The unit of times of day, which are read as hours: `13:45` is 13.75.
inline constexpr std::string_view clock_unit = "hh:mm";

/// The unit of a cell such as `12.5 kg`, `3 days` or `13:45`, or nothing.
std::string_view unit_of(std::string_view cell);

/// Reads a number that has `unit` after it. Without a unit, this is read_number().
NumberReading read_measure(std::string_view cell, std::string_view unit);

/// True for `day` and `days`.
bool is_same_unit(std::string_view a, std::string_view b);

}  // namespace netling
