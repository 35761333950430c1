#include "data/problem/usage.h"

#include <algorithm>
#include <cmath>

#include "data/problem/names.h"

namespace netling {
namespace {

struct NumberRange {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
};

NumberRange range_of(const Column& column) {
  NumberRange range;
  for (const double number : column.numbers) {
    if (number < range.least) range.least = number;
    if (number > range.most) range.most = number;
  }
  return range;
}

/// Whole numbers that fill a range, each once. Some may have been filtered out, or shuffled.
bool counts_rows(const Column& column, std::size_t present) {
  if (column.distinct != present) return false;
  const NumberRange range = range_of(column);
  return range.most - range.least < 1.5 * static_cast<double>(present);
}

/// Whole numbers that start again from 0 or 1, as when numbered files are joined.
bool counts_rows_in_runs(const Column& column) {
  std::size_t steps = 0;
  for (std::size_t row = 1; row < column.numbers.size(); ++row) {
    if (column.numbers[row] == column.numbers[row - 1] + 1) ++steps;
  }
  return 100 * steps >= 99 * column.numbers.size();
}

/// Eight digits or more, and as many in every row: an account or a telephone, not an amount.
bool has_id_digits(const Column& column) {
  const NumberRange range = range_of(column);
  if (range.least < 1e7) return false;
  double power = 1e7;
  while (10 * power <= range.least) power *= 10;
  const auto round = std::ranges::count_if(column.numbers,
                                           [](double x) { return x == 100 * std::trunc(x / 100); });
  return range.most < 10 * power && 2 * round < std::ssize(column.numbers);
}

/// Single words of nearly one length with digits in them: `C00123`, a UUID.
bool has_id_spelling(const Column& column) {
  constexpr std::size_t most_looked_at = 1'000;
  std::size_t unlike = 0;
  std::size_t looked_at = 0;
  const std::size_t length = column.cells[column.values.rows.back()].size();
  for (std::size_t code = 0; code < column.distinct; code += column.distinct / most_looked_at + 1) {
    const std::string_view cell = column.cells[column.values.rows[code]];
    const auto digits = std::ranges::count_if(cell, is_digit);
    const bool is_code = digits >= 3 && (is_letter(cell[0]) || cell.size() >= 8) &&
                         cell.find_first_of(" :") == std::string_view::npos;
    ++looked_at;
    if (!is_code || cell.size() + 2 < length || cell.size() > length + 2) ++unlike;
  }
  return 10 * unlike <= looked_at;
}

bool is_row_number(const Column& column, std::size_t index, std::size_t present) {
  // An axis that happens to count up is still an input.
  if (names_a_measure(column.name) || is_one_of(column.name, "x x1 x2")) return false;
  if (counts_rows_in_runs(column)) return true;
  return (index == 0 || name_has(column.name, "row rownum index idx no nr n column seq obs")) &&
         counts_rows(column, present);
}

/// Whether its name makes a column an id, and its cells are various enough for one.
bool is_named_id(const Column& column) {
  if (names_an_id(column.name)) {
    // A few values under such a name are kinds, but even a few people are people.
    if (names_a_kind(column.name)) return column.distinct > 100;
    return column.distinct >= (names_an_owner(column.name) ? 5 : 10);
  }
  if (!names_only_an_owner(column.name)) return false;
  // `subject` may be a person or a school subject.
  const bool numbered = column.is_numeric() || has_digit(column.cells[column.values.rows[0]]);
  return column.distinct >= (numbered ? 10 : 20);
}

bool looks_like_id(const Column& column) {
  if (column.distinct < 30 || names_a_measure(column.name) || names_a_code(column.name)) {
    return false;
  }
  if (!column.is_numeric()) return has_id_spelling(column);
  return has_id_digits(column) && !(holds_timestamps(column) && is_in_order(column));
}

Usage judge_ids(const Column& column, std::size_t index, std::size_t present) {
  using enum Usage::Kind;
  const bool is_number = column.type == ColumnType::number;
  const bool repeats = column.distinct < present;
  if (is_named_id(column)) {
    // `store_id` may name a kind of row, but `patient` and a bare `id` never do.
    const bool may_be_kind = !names_an_owner(column.name) && column.name.size() > 3;
    return {repeats ? repeating_id : id, repeats && may_be_kind};
  }
  if (names_an_id(column.name)) return {is_number ? codes : used};
  // Numbers in the file's order tell the target only because of how the file was sorted.
  if (is_number && is_row_number(column, index, present)) {
    return {row_number, !is_in_order(column) && !name_has(column.name, "row rownum index idx")};
  }
  if (looks_like_id(column)) {
    return {repeats ? repeating_id : id, repeats || (is_number && !is_in_order(column))};
  }
  return {used};
}

}  // namespace

const char* Usage::reason() const {
  switch (kind) {
    case Kind::empty:
      return "every cell is missing";
    case Kind::constant:
      return "a constant, the same in every row";
    case Kind::row_number:
      return "a row number";
    case Kind::id:
      return "an id, different in every row";
    case Kind::repeating_id:
      return "an id that repeats";
    case Kind::text:
      return "free text, with too many different values";
    case Kind::unrelated_text:
      return "free text, whose words say nothing of the target";
    case Kind::unasked_text:
      return "free text, which stated layers take only if it is set to \"text\" under columns";
    default:
      return "";
  }
}

Usage judge_usage(const Table& table, std::size_t index) {
  using enum Usage::Kind;
  const Column& column = table.columns[index];
  const std::size_t present = table.rows - column.missing;
  if (present == 0) return {empty};
  // One value and blanks, such as a column of ticks, still says something.
  if (column.distinct == 1 && table.rows > 1 && 50 * column.missing < table.rows) return {constant};
  if (column.type == ColumnType::date) return {used};
  if (column.type == ColumnType::number && (!column.convention.unit.empty() || !is_whole(column))) {
    return {used};
  }

  // The index that pandas and R write is no column of the table, however short that is.
  const bool is_index = (index == 0 && column.unnamed) || column.name.starts_with("Unnamed: 0");
  if (is_index && column.type == ColumnType::number &&
      (column.distinct == present || counts_rows_in_runs(column))) {
    return {row_number};
  }
  const Usage usage = present < few_rows ? Usage() : judge_ids(column, index, present);
  return usage.kind == used && column.type == ColumnType::text ? Usage{text, true} : usage;
}

bool is_in_order(const Column& column) {
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t row = 1; row < column.numbers.size(); ++row) {
    if (column.numbers[row] > column.numbers[row - 1]) ++rises;
    if (column.numbers[row] < column.numbers[row - 1]) ++falls;
  }
  // A few steps back are where one shop's or sensor's rows end and the next one's begin.
  return 10 * std::min(rises, falls) < rises + falls;
}

bool holds_timestamps(const Column& column) {
  const NumberRange range = range_of(column);
  // Seconds, or a power of a thousand of them, from 2008 to 2036.
  double unit = 1;
  while (range.least > 1e11 * unit) unit *= 1000;
  return range.least > 1.2e9 * unit && range.most < 2.1e9 * unit && !counts_rows_in_runs(column);
}

bool is_whole(const Column& column) {
  return std::ranges::none_of(column.numbers, [](double x) { return x > std::floor(x); });
}

}  // namespace netling
