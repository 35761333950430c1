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

/// Whether a table has `input` and `output`, or their parts, and nothing else.
bool has_only_sides(const Table& table);

/// In such a table of untyped JSON objects, a number that a row's object lacks is 0, and equally
/// long lists that hold words have a column for each place.
void read_sides(Table& table, const ReadOptions& options);

/// The `target` of such rows: all of `output`, or the last cell of bare lists. Otherwise null.
Json plain_target(const Table& table);

}  // namespace netling
