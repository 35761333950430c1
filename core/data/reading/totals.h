#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/table.h"

namespace netling {

/// Marks in `dropped`, and notes, the rows of an untyped table that sum up those above them. They
/// would be learnt as the wildest of rows. Those that are marked already end a block of rows.
void find_totals(Table& table, std::span<const std::size_t> value_columns,
                 std::vector<std::uint8_t>& dropped);

}  // namespace netling
