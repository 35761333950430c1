#include "data/reading/value_types.h"

#include <algorithm>
#include <cmath>

#include "data/categories.h"
#include "data/reading/codes.h"
#include "data/reading/durations.h"
#include "data/reading/units.h"

namespace netling {
namespace {

/// Whether the words among a column's values are strays, and not categories like the values.
bool words_are_strays(const Column& column, const Survey& survey) {
  if (survey.values == 0) return false;
  if (survey.words <= 1) return survey.values > survey.words;
  const bool few = 10 * survey.words <= survey.values + survey.words;
  Dictionary words;
  for (Row row = 0; row < column.cells.size() && words.size() <= 3; ++row) {
    if (is_stray(column, row)) words.add(folded(column.cells[row]));
  }
  if (words.size() > 3) return few;
  // One word many times is a level of its own beside a few others (0, 1, 2, 3+), but beside a
  // range of values it stands for a missing one (unknown).
  if (count_distinct(column.numbers) > 10) return true;
  return (few && survey.words < 5) || 50 * survey.words <= survey.values ||
         (survey.words == words.size() && survey.values >= 3 * survey.words);
}

/// A few values that repeat, such as `36 months` and `60 months`, or `1`, `2` and `>2`, are better
/// left as categories.
bool fills_a_range(const Column& column, std::size_t values) {
  const std::size_t distinct = count_distinct(column.numbers);
  return distinct > 10 || 2 * distinct > values;
}

/// Whether limits and flags stand beside ordinary numbers, and are not classes or a unit.
bool annotations_fit(const Column& column, const Survey& survey) {
  using enum Qualifier;
  if (survey.annotated() <= 1 + survey.values / 50) return true;
  const std::size_t like_units = (survey.count(footnote) == 0 ? survey.count(flag) : 0) +
                                 (survey.count(debit) == 0 ? survey.count(credit) : 0);
  const std::size_t exact = survey.values - survey.count(limit);
  return 10 * like_units <= 9 * survey.values && exact > 0 && fills_a_range(column, exact);
}

/// True when every cell says yes or no.
[[gnu::noinline]] bool holds_answers(const Cells& cells) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!is_missing(cells[row]) && answer_of(cells[row]) == Answer::none) return false;
  }
  return true;
}

/// The unit that two neighbours share first among the column's first cells, or nothing.
std::string_view likely_unit(const Cells& cells) {
  std::string_view last;
  for (std::size_t row = 0, tries = 0; row < cells.size() && tries < 4; ++row) {
    if (is_placeholder(cells[row])) continue;
    const std::string_view unit = unit_of(cells[row]);
    if (!unit.empty() && is_same_unit(unit, last)) return unit;
    last = unit;
    ++tries;
  }
  return {};
}

/// A race's times leave out the minutes when there are none: `59.8` beside `1:02.3`.
bool are_race_times(const Column& column) {
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = column.cells[row];
    const bool is_precise = cell.find_first_of(".,") != std::string_view::npos;
    const bool fits = cell.find(':') != std::string_view::npos
                          ? is_precise
                          : read_number(cell).is_number() && column.numbers[row] < 100;
    if (!fits && !std::isnan(column.numbers[row])) return false;
  }
  return true;
}

/// Reads a column as numbers if all but a few have this unit or sign.
[[gnu::noinline]] bool try_unit(Column& column, Survey& survey, std::string_view unit,
                                std::string_view sign = {}) {
  if (unit.empty() && sign.empty()) return false;
  column.convention.unit = unit;
  column.convention.sign = sign;
  survey = survey_column(column, ColumnType::number);
  const bool may_be_bare = unit == stopwatch_unit && survey.values > 0 && are_race_times(column);
  const std::size_t odd = survey.words + (may_be_bare ? 0 : survey.bare);
  if (survey.values > odd && odd <= 1 + survey.values / 50 && !survey.mixes_signs &&
      (unit.empty() || fills_a_range(column, survey.values))) {
    return true;
  }
  column.convention.unit.clear();
  column.convention.sign.clear();
  return false;
}

/// Whether a surveyed column is numbers with no unit, and no more than one sign.
bool try_numbers(Column& column, Survey& survey) {
  // A `yes` among ones and zeros is no stray.
  if (!words_are_strays(column, survey) || (survey.words > 0 && holds_answers(column.cells)) ||
      !annotations_fit(column, survey)) {
    return false;
  }
  return !survey.mixes_signs || try_unit(column, survey, {}, survey.sign);
}

/// For a column that is no plain numbers, or only such as 20200131.
[[gnu::noinline]] Survey try_dates_and_units(Column& column, Survey numbers, bool is_number) {
  const Survey dates = survey_column(column, ColumnType::date);
  if (words_are_strays(column, dates) && (!is_number || dates.values >= numbers.values)) {
    column.type = ColumnType::date;
    return dates;
  }
  bool is_empty = true;
  for (Row row = 0; row < column.cells.size() && is_empty; ++row) {
    is_empty = is_missing(column.cells[row], column.convention.missing);
  }
  if (is_number || is_empty) return survey_column(column, ColumnType::number);
  if (!try_unit(column, numbers, likely_unit(column.cells)) &&
      !try_unit(column, numbers, time_unit_of(column))) {
    column.type = ColumnType::category;
    column.numbers = std::vector<double>();
  }
  return numbers;
}

}  // namespace

Survey find_type(Column& column) {
  Survey numbers = survey_column(column, ColumnType::number);
  const bool is_number = try_numbers(column, numbers);
  // Eight digits are a date, 20200131, only if they are so in every row.
  const auto is_no_date = [](double number) { return number < 1900'0000 || number >= 2100'0000; };
  if (!is_number || std::ranges::none_of(column.numbers, is_no_date)) {
    return try_dates_and_units(column, numbers, is_number);
  }
  if (numbers.words > 0 && numbers.sign.empty() && time_unit_of(column) == stopwatch_unit) {
    if (Survey times; try_unit(column, times, stopwatch_unit)) return times;
    numbers = survey_column(column, ColumnType::number);
  }
  if (holds_codes(column, numbers)) column.type = ColumnType::category;
  // Such text can be written again from the numbers, which saves most of a typical table's.
  if (numbers.all_plain) column.cells = {};
  return numbers;
}

bool is_stray(const Column& column, Row row) {
  return std::isnan(column.numbers[row]) &&
         !is_placeholder(column.cells[row], column.convention.missing);
}

[[gnu::noinline]] std::string mixed_units(const Column& column) {
  constexpr std::size_t most_units = 6;
  if (column.distinct <= 10 && 2 * column.distinct <= column.cells.size()) return {};
  std::vector<std::string_view> units;
  for (std::size_t code = 0; code < column.distinct; code += column.distinct / 500 + 1) {
    const std::string_view cell = column.cells[column.values.rows[code]];
    const std::string_view unit = unit_or_sign_of(cell);
    if (unit.empty() && !is_placeholder(cell) && !read_number(cell).is_number()) return {};
    const auto is_same = [&](std::string_view other) { return is_same_unit(unit, other); };
    if (!unit.empty() && std::ranges::none_of(units, is_same)) units.push_back(unit);
    if (units.size() > most_units) return {};
  }
  if (units.size() < 2) return {};
  return join({in_quotes(units[0]), " and ", in_quotes(units[1])});
}

}  // namespace netling
