#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "data/reading/numbers.h"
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

  bool all_plain = true;     ///< Every cell is blank, or a whole number that is written plainly.
  std::size_t padded = 0;    ///< Digits that start with a zero: 007.
  std::size_t too_long = 0;  ///< More digits than a double holds.
  std::size_t bare = 0;      ///< Values that leave the column's unit off.
  std::array<std::size_t, qualifier_count> qualified{};  ///< By Qualifier, but for `none`.
  Row first_qualified = 0;
  std::string_view sign{};    ///< The sign that most of those with one have, if any does.
  std::size_t sign_lead = 0;  ///< By how many values it leads, as in Boyer and Moore's vote.
  bool mixes_signs = false;

  bool dotted = false;       ///< Dates such as 1.2.2020.
  bool short_years = false;  ///< Dates such as 1/2/20.

  /// The values whose qualifier could make them something other than a number.
  [[nodiscard]] std::size_t annotated() const {
    return count(Qualifier::limit) + count(Qualifier::footnote) + count(Qualifier::flag) +
           count(Qualifier::credit) + count(Qualifier::debit);
  }
  [[nodiscard]] std::size_t count(Qualifier qualifier) const {
    return qualified[static_cast<std::size_t>(qualifier)];
  }
};

/// Fills column.numbers by the column's convention so far. It gives up, and reports no values, once
/// there are too many words to be strays.
Survey survey_column(Column& column, ColumnType type);

/// Takes the decimal mark, the date order and the sign of a credit that the surveyed cells prove.
/// Returns false when they leave the first two open.
bool follow_proof(Convention& convention, const Column& column, const Survey& survey);

/// A column as numbers or dates, whatever its own type.
struct ColumnValues {
  std::vector<double> numbers;  ///< NaN where a cell is not one.
  Convention convention;        ///< By which they were read.
  Survey survey;
  bool is_open = false;  ///< Some cell has two meanings, and the column does not say which.
};

/// Reads a column by `usual`, but for what an option states or its own cells prove. Nothing else in
/// its file has a say.
ColumnValues read_values(const Column& column, const Convention& usual);

/// The numbers of read_values() with that type.
std::vector<double> read_cells(const Column& column, ColumnType type, const Convention& convention);

/// How a column is read when a recipe gives it `type`.
Convention convention_as(const Column& column, ColumnType type);

}  // namespace netling
