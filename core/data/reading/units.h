#pragma once

#include <string_view>

#include "data/reading/numbers.h"

namespace netling {

/// The unit of a cell such as `12.5 kg` or `3 days`, or nothing.
std::string_view unit_of(std::string_view cell);

/// The same, or the sign of a cell such as `$5` or `12%`.
std::string_view unit_or_sign_of(std::string_view cell);

/// Reads a number that has `unit` after it, or has left it off. Without a unit, this is
/// read_number().
NumberReading read_measure(std::string_view cell, std::string_view unit);

/// True for `day` and `days`.
bool is_same_unit(std::string_view a, std::string_view b);

}  // namespace netling
