#pragma once

#include <string>

#include "data/reading/survey.h"

namespace netling {

/// Judges from a column's own cells whether it holds numbers, dates or neither, which makes it a
/// category for now. Codes keep their numbers, for a recipe that wants them.
Survey find_type(Column& column);

/// True for a word among numbers or dates.
bool is_stray(const Column& column, Row row);

/// `"kg" and "lb"` for a category or text column that would be numbers if its units agreed, and
/// otherwise nothing.
std::string mixed_units(const Column& column);

}  // namespace netling
