#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/cells.h"
#include "data/table.h"

namespace netling {

/// One line of a file, or several when a quoted cell has line breaks.
struct Record {
  std::vector<std::string_view> cells;  ///< Trimmed. They last until the next record is read.
  std::uint32_t line = 0;
};

/// A file that is read row by row into a table, within the limits.
class RowSource {
 public:
  RowSource() = default;
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;
  virtual ~RowSource() = default;

  /// Counts a row whose cells have been added to the table's columns. Now and then it checks the
  /// size, makes room for the rest and reports progress; reading is the first half of the work.
  void finish_row(Table& table, const ReadOptions& options);

 private:
  /// How much of the file has been read, from 0 to 1.
  [[nodiscard]] virtual double share() const = 0;
  /// Counts the rows still to come, much faster than reading them would. It may stop past `most`.
  [[nodiscard]] virtual std::size_t rows_left(std::size_t most) const = 0;

  std::size_t all_rows_ = 0;  ///< Once they have been counted.
};

/// A file as rows of cells, before anything is known of titles, headers or types.
class RecordReader : public RowSource {
 public:
  /// Reads the next record; false at the end.
  virtual bool next(Record& record) = 0;
  virtual void rewind() = 0;
  /// True when an empty cell leaves no trace, so that a short row cannot be placed.
  [[nodiscard]] virtual bool hides_empty_cells() const { return false; }
};

/// Refuses a table past the limits on rows, columns and cells.
void check_table_size(std::size_t rows, std::size_t columns);

/// Only a file that is heading for half of a limit pays for being counted first. `rows` are those
/// in its first `share`.
bool is_worth_counting(std::size_t rows, std::size_t columns, double share);

/// True for `column1`, `column2`, …, which name columns by their place.
bool is_place_name(std::string_view name);

/// Drops the columns with neither a name nor cells, names the other unnamed ones `column1`,
/// `column2`, … by their place, and numbers repeated names.
void name_columns(Table& table);

/// Finds the header among the records, and gathers the rows below it into untyped columns.
Table tabulate(RecordReader& reader, const ReadOptions& options);

}  // namespace netling
