#include "data/reading/typing.h"

#include <algorithm>
#include <cmath>

#include "common/limits.h"
#include "data/categories.h"
#include "data/reading/conventions.h"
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
    if (std::isnan(column.numbers[row]) && !is_placeholder(column.cells[row])) {
      words.add(folded(column.cells[row]));
    }
  }
  if (words.size() > 3) return few;
  // One word many times is a level of its own beside a few others (0, 1, 2, 3+), but beside a
  // range of values it stands for a missing one (unknown).
  if (count_distinct(column.numbers) > 10) return true;
  return (few && survey.words < 5) || 50 * survey.words <= survey.values ||
         (survey.words == words.size() && survey.values >= 3 * survey.words);
}

/// True when every cell says yes or no.
bool holds_answers(const Cells& cells) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!is_missing(cells[row]) && answer_of(cells[row]) == Answer::none) return false;
  }
  return true;
}

/// Categories repeat, and text does not.
bool is_free_text(const Column& column) {
  const std::size_t present = column.cells.size() - column.missing;
  if (present < 20) {
    // Too few rows to see repeats, so only sentences count.
    std::size_t spaces = 0;
    for (const Row row : column.values.rows) spaces += std::ranges::count(column.cells[row], ' ');
    return column.distinct == present && present > 2 && spaces >= 4 * present;
  }
  if (2 * column.distinct > present) return true;
  if (column.distinct <= 100) return false;
  if (column.distinct <= limits::categories && 5 * column.distinct <= present) return false;
  // A long tail does no harm when a few values fill most of the rows.
  const std::size_t frequent = present / 200;
  std::size_t covered = 0;
  for (const std::uint32_t count : column.values.counts) covered += count > frequent ? count : 0;
  return 2 * covered < present;
}

void make_categories(Column& column, Mentions& respelt) {
  column.numbers = std::vector<double>();
  column.type = ColumnType::category;
  column.values = distinct_cells(column.cells);
  column.merged = column.values.size() <= 10 * limits::categories ||
                  2 * column.values.size() <= column.cells.size();
  if (column.merged) column.values = merge_spellings(std::move(column.values), column, false);
  column.distinct = column.values.size();
  column.missing = std::ranges::count(column.values.codes, Distinct::missing);
  if (!column.merged || is_free_text(column)) {
    column.type = ColumnType::text;
    return;
  }
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::int32_t code = column.values.codes[row];
    if (code == Distinct::missing) continue;
    if (const std::string_view usual = column.cells[column.values.rows[code]];
        !same_text(usual, column.cells[row])) {
      respelt.add(
          {in_quotes(column.cells[row]), " as ", in_quotes(usual), " in ", in_quotes(column.name)});
      return;
    }
  }
}

/// The unit that two neighbours share first among the column's first cells, or nothing.
std::string_view likely_unit(const Cells& cells) {
  std::string_view last;
  for (std::size_t row = 0, tries = 0; row < cells.size() && tries < 4; ++row) {
    if (is_placeholder(cells[row])) continue;
    const std::string_view unit = unit_of(cells[row]);
    if (!unit.empty() && unit == last) return unit;
    last = unit;
    ++tries;
  }
  return {};
}

/// Reads a column as numbers if one unit runs through it. A few values that repeat, such as `36
/// months` and `60 months`, are better left as categories.
bool try_measures(Column& column, Survey& survey) {
  column.convention.unit = likely_unit(column.cells);
  if (column.convention.unit.empty()) return false;
  survey = survey_column(column, ColumnType::number);
  const std::size_t distinct = count_distinct(column.numbers);
  if (survey.values > survey.words && survey.words <= 1 + survey.values / 50 &&
      (distinct > 10 || 2 * distinct > survey.values)) {
    return true;
  }
  column.convention.unit.clear();
  return false;
}

/// Leaves a column of numbers with that type, and makes any other a date or a category.
Survey try_values(Column& column) {
  Survey numbers = survey_column(column, ColumnType::number);
  // A `yes` among ones and zeros is no stray.
  const bool is_number =
      words_are_strays(column, numbers) && (numbers.words == 0 || !holds_answers(column.cells));
  // Eight digits are a date, 20200131, only if they are so in every row.
  const auto is_no_date = [](double number) { return number < 1900'0000 || number >= 2100'0000; };
  if (is_number && std::ranges::any_of(column.numbers, is_no_date)) {
    column.type = 20 * numbers.codes > numbers.values ? ColumnType::category : ColumnType::number;
    // Such text can be written again from the numbers, which saves most of a typical table's.
    if (numbers.all_plain) column.cells = {};
    return numbers;
  }
  const Survey dates = survey_column(column, ColumnType::date);
  if (words_are_strays(column, dates) && (!is_number || dates.values >= numbers.values)) {
    column.type = ColumnType::date;
    return dates;
  }
  bool is_empty = true;
  for (Row row = 0; row < column.cells.size() && is_empty; ++row)
    is_empty = is_missing(column.cells[row]);
  if (is_number) return survey_column(column, ColumnType::number);
  if (!is_empty && !try_measures(column, numbers)) column.type = ColumnType::category;
  return numbers;
}

void count_numbers(Column& column) {
  column.missing = std::ranges::count_if(column.numbers, [](double x) { return std::isnan(x); });
  column.distinct = count_distinct(column.numbers);
}

void note_strays(Table& table, Column& column, Mentions& more_columns) {
  constexpr std::size_t most_notes = 20;
  Mentions strays;
  for (Row row = 0; row < column.cells.size() && column.missing > 0; ++row) {
    if (std::isnan(column.numbers[row]) && !is_placeholder(column.cells[row])) {
      strays.add({in_quotes(column.cells[row]), " (", table.place(row), ")"});
    }
  }
  if (strays.count() == 0) return;
  if (table.notes.size() >= most_notes) {
    more_columns.add({in_quotes(column.name)});
    return;
  }
  strays.note(table.notes, join({in_quotes(column.name), " holds ", type_name(column.type),
                                 "s, so what is not one counts as missing: "}));
}

/// Shows how the first number that is not written plainly was read.
void mention_marks(const Column& column, Mentions& marked) {
  constexpr std::size_t rows_looked_at = 1'000;
  for (Row row = 0; row < std::min(column.cells.size(), rows_looked_at); ++row) {
    const double number = column.numbers[row];
    if (!std::isnan(number) && number != plain_number(column.cells[row])) {
      marked.add({in_quotes(column.cells[row]), " as ", number_text(number), " in ",
                  in_quotes(column.name)});
      return;
    }
  }
}

}  // namespace

void type_columns(Table& table, const ReadOptions& options, char separator) {
  const auto report = [&](double start, double length, std::size_t done) {
    if (!options.on_progress) return;
    const std::size_t count = table.columns.size();
    if (done % (count / 50 + 1) == 0 || done == count) {
      options.on_progress(start + length * static_cast<double>(done) / static_cast<double>(count));
    }
  };
  std::vector<Survey> surveys;
  Mentions respelt;
  for (Column& column : table.columns) {
    surveys.push_back(try_values(column));
    if (!column.is_numeric()) make_categories(column, respelt);
    report(0.5, 0.375, surveys.size());
  }
  settle_conventions(table, surveys, options, separator);

  Mentions marked;
  Mentions with_strays;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    Column& column = table.columns[index];
    if (column.is_numeric()) {
      count_numbers(column);
      note_strays(table, column, with_strays);
      // A column in doubt gets its own note, and a model may yet read it the other way.
      if (column.type == ColumnType::number && column.doubt == Doubt::none) {
        mention_marks(column, marked);
      }
    }
    report(0.875, 0.125, index + 1);
  }
  with_strays.note(table.notes, "Words among numbers or dates also count as missing in ");
  marked.note(table.notes, "Read ");
  respelt.note(table.notes, "Spellings of one value count as the same: read ");
}

Column number_column(std::string name, std::vector<double> numbers) {
  Column column;
  column.name = std::move(name);
  column.numbers = std::move(numbers);
  for (double& number : column.numbers) {
    if (!(std::abs(number) <= limits::number)) number = no_number;
  }
  count_numbers(column);
  return column;
}

}  // namespace netling
