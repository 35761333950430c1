#pragma once

#include <span>

#include "data/table.h"

namespace netling {

/// Gathers what the notes say about the cells of number and date columns: for a file as it reads
/// itself, or as a model reads it.
class CellNotes {
 public:
  explicit CellNotes(const Table& table) : table_(&table) {}

  /// `numbers` are the column's cells as `convention` reads them, and `qualified_row` is as in
  /// Column.
  void add(const Column& column, const Convention& convention, std::span<const double> numbers,
           Row qualified_row);
  /// For a column of percentages that reach as far as `largest`.
  void add_fractions(const Column& column, std::span<const double> numbers, double largest);
  void write(Notes& notes) const;

 private:
  void add_strays(const Column& column, const Convention& convention,
                  std::span<const double> numbers);
  void add_dates(const Column& column, std::span<const double> days);
  void add_reading(const Column& column, const Convention& convention, Row row, double number);

  const Table* table_;
  Notes strays_;
  Mentions more_strays_;
  Mentions readings_;
  Mentions fractions_;
  Mentions centuries_;
  Mentions zones_;
};

}  // namespace netling
