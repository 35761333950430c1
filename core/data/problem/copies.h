#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/problem/target.h"
#include "data/problem/usage.h"

namespace netling {

/// For each row, a code that rows with its inputs share, row numbers and ids aside.
std::vector<std::int32_t> group_alike_rows(const Table& table, std::span<const Usage> usages,
                                           const Target& target);

/// The same where rows are copies, which among the test rows would reward learning by heart. Empty
/// where there are hardly any, or the columns have so few values that rows are alike by chance.
std::vector<std::int32_t> group_copies(const Table& table, std::span<const Usage> usages,
                                       const Target& target);

}  // namespace netling
