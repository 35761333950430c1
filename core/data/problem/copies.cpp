#include "data/problem/copies.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace netling {
namespace {

std::vector<const Column*> compared_columns(const Table& table, std::span<const Usage> usages,
                                            const Target& target) {
  std::vector<const Column*> columns;
  for (int index = 0; index < std::ssize(usages); ++index) {
    const Usage::Kind kind = usages[index].kind;
    if (kind != Usage::Kind::row_number && kind != Usage::Kind::id &&
        std::ranges::count(target.columns, index) == 0) {
      columns.push_back(&table.columns[index]);
    }
  }
  return columns;
}

/// Rows with the same cells get the same code, by a 53-bit hash of them.
Distinct alike_rows(std::span<const Column* const> columns, std::size_t rows) {
  std::vector<double> keys(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    std::uint64_t hash = 0;
    for (const Column* column : columns) {
      const double cell = column->is_numeric() ? column->numbers[row] : column->values.codes[row];
      hash = scrambled(hash + (std::isnan(cell) ? 1 : std::bit_cast<std::uint64_t>(cell + 0.0)));
    }
    keys[row] = static_cast<double>(hash >> 11U);
  }
  return distinct_numbers(keys);
}

bool same_target(const Table& table, const Target& target, Row a, Row b) {
  if (target.task == Task::classification) return target.classes[a] == target.classes[b];
  const std::vector<double>& numbers = table.columns[target.columns[0]].numbers;
  return numbers[a] == numbers[b];
}

}  // namespace

std::vector<std::int32_t> group_alike_rows(const Table& table, std::span<const Usage> usages,
                                           const Target& target) {
  return alike_rows(compared_columns(table, usages, target), table.rows).codes;
}

std::vector<std::int32_t> group_copies(const Table& table, std::span<const Usage> usages,
                                       const Target& target) {
  constexpr std::size_t fewest_copies = 5;
  const std::vector<const Column*> columns = compared_columns(table, usages, target);
  double possible = 1;  // different rows; coarse columns, which often go together, do not count
  for (const Column* column : columns) {
    if (column->distinct == table.rows) return {};
    if (column->distinct >= 10) possible *= static_cast<double>(column->distinct);
  }
  Distinct alike = alike_rows(columns, table.rows);
  if (possible < 100.0 * static_cast<double>(alike.size())) return {};

  std::size_t copies = 0;
  std::size_t differing = 0;
  for (const Row row : target.rows) {
    const Row first = alike.rows[alike.codes[row]];
    if (first != row) ++(same_target(table, target, first, row) ? copies : differing);
  }
  // Rows that are alike but for the target are separate observations, and so are their fellows.
  if (copies < fewest_copies || 10 * differing > copies) return {};
  return std::move(alike.codes);
}

}  // namespace netling
