#pragma once

// Rows as JavaScript programs have them: `{input: …, output: …}`, where each side is a value, a
// list or an object, and bare lists of cells.

#include <string_view>

#include "common/json.h"
#include "data/table.h"

namespace netling {

/// What the names of an object's keys start with, on each side.
inline constexpr std::string_view input_keys = "input.";
inline constexpr std::string_view output_keys = "output.";

/// In an untyped table of nothing but `input` and `output`, a number that a row's object lacks is
/// 0.
void fill_absent_keys(Table& table);

/// The `target` of such rows: all of `output`, or the last cell of bare lists. Otherwise null.
Json plain_target(const Table& table);

}  // namespace netling
