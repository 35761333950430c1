#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "data/table.h"

namespace netling {

/// What one pass over a column's cells shows, when they are read as numbers or as dates.
struct Survey {
  std::size_t values = 0;
  std::size_t words = 0;  ///< Cells that are neither values nor placeholders.
  /// Values that rule out a convention: the point and the comma, or dmy, mdy and ymd.
  std::array<std::size_t, 3> against{};
  /// Values that depend on the convention, and the first of them.
  std::size_t twofold = 0;
  Row first_twofold = 0;
  std::size_t codes = 0;  ///< Digits that are no quantity: 00123, or more than a double holds.
  bool all_plain = true;  ///< Every cell is blank, or a whole number that is written plainly.
  bool dotted = false;    ///< Dates such as 1.2.2020.
};

/// Fills column.numbers, by the first convention that suits each cell. It gives up, and reports
/// no values, once there are too many words to be strays.
Survey survey_column(Column& column, ColumnType type);

/// Reads a column's cells as numbers or dates, whatever its own type. NaN where that fails.
std::vector<double> read_cells(const Column& column, ColumnType type, const Convention& convention);

/// True for a cell that, among numbers or dates, stands for a missing one: `NA`, `-`, `none`.
bool is_placeholder(std::string_view cell);

}  // namespace netling
