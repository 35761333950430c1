#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/problem/association.h"

// Rows that repeat one another. Among the test rows they would reward learning by heart.
namespace netling {

/// The cells by which rows are compared: some of a table's columns, or all of an array's numbers.
class ComparedRows {
 public:
  ComparedRows(const Table& table, std::span<const int> columns);
  explicit ComparedRows(const Examples& examples) : examples_(examples), rows_(examples.count) {}

  /// Rows with the same cells get the same code.
  [[nodiscard]] Distinct alike() const;

  /// Whether rows are alike far more often than chance would make them, and in their targets too.
  /// It takes at least `fewest` copies.
  [[nodiscard]] bool has_copies(const Distinct& alike, const RowSample& sample,
                                std::size_t fewest) const;

 private:
  [[nodiscard]] std::size_t width() const;
  /// The same bits for the same value.
  [[nodiscard]] std::uint64_t cell(Row row, std::size_t column) const;
  /// A 53-bit hash of every `step`th cell.
  [[nodiscard]] double hash(Row row, std::size_t step) const;
  /// How many others would be just like this row by chance.
  [[nodiscard]] double expected_copies(Row row, const RowSample& sample) const;

  std::vector<Variable> columns_;
  Examples examples_;
  std::size_t rows_;
};

}  // namespace netling
