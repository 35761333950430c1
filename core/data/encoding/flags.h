#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/encoder.h"
#include "data/table.h"

// Targets that are each a yes or a no: `1`, `true`, `Y` and the like.
namespace netling {

/// For each row 0, 1, Distinct::missing or unknown_category. `trained` is as match_categories()
/// takes it.
std::vector<std::int32_t> read_flags(const Column& column, const Convention& trained);

/// Refuses a column with a cell that is neither a yes nor a no, nor missing.
void require_flags(const Table& table, const Column& column, std::span<const std::int32_t> flags);

/// Sets the `targets`, `actual` and `answered` of `encoded`.
void encode_flags(const Table& table, const Encoder::State& state, Encoded& encoded);

}  // namespace netling
