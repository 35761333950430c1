#include "data/reading/typing.h"

#include <algorithm>
#include <cmath>

#include "common/limits.h"
#include "data/categories.h"
#include "data/reading/cell_notes.h"
#include "data/reading/codes.h"
#include "data/reading/conventions.h"
#include "data/reading/durations.h"
#include "data/reading/units.h"

namespace netling {
namespace {

bool is_stray(const Column& column, Row row) {
  return std::isnan(column.numbers[row]) &&
         !is_placeholder(column.cells[row], column.convention.missing);
}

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
  if (5 * column.distinct <= present) return false;
  // A long tail does no harm when a few values fill most of the rows.
  const std::size_t frequent = present / 200;
  std::size_t covered = 0;
  for (const std::uint32_t count : column.values.counts) covered += count > frequent ? count : 0;
  return 2 * covered < present;
}

/// Keeps `NA` where it is one of the column's codes.
void find_values(Column& column, bool file_uses_na, Mentions& with_na) {
  MissingMarks& marks = column.convention.missing;
  column.values = distinct_cells(column.cells, marks);
  if (marks || column.values.size() > limits::categories || !has_na_code(column, file_uses_na)) {
    return;
  }
  marks = marks_without_na();
  column.values = distinct_cells(column.cells, marks);
  with_na.add({in_quotes(column.name)});
}

void make_categories(Column& column, Mentions& respelt) {
  column.convention.type = ColumnType::category;
  const std::size_t spellings = column.values.size();
  column.merged = spellings <= 10 * limits::categories || 2 * spellings <= column.cells.size();
  if (column.merged) column.values = merge_spellings(std::move(column.values), column, false);
  column.respelt = column.values.size() < spellings;
  column.distinct = column.values.size();
  column.missing = std::ranges::count(column.values.codes, Distinct::missing);
  if (!column.merged || is_free_text(column)) {
    column.type = ColumnType::text;
    return;
  }
  for (Row row = 0; column.respelt && row < column.cells.size(); ++row) {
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
bool try_unit(Column& column, Survey& survey, std::string_view unit, std::string_view sign = {}) {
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

/// Leaves a column of numbers with that type, and makes any other a date or a category. Codes keep
/// their numbers, for a recipe that wants them.
Survey try_values(Column& column) {
  Survey numbers = survey_column(column, ColumnType::number);
  const bool is_number = try_numbers(column, numbers);
  // Eight digits are a date, 20200131, only if they are so in every row.
  const auto is_no_date = [](double number) { return number < 1900'0000 || number >= 2100'0000; };
  if (is_number && std::ranges::any_of(column.numbers, is_no_date)) {
    if (numbers.words > 0 && numbers.sign.empty() && time_unit_of(column) == stopwatch_unit) {
      if (Survey times; try_unit(column, times, stopwatch_unit)) return times;
      numbers = survey_column(column, ColumnType::number);
    }
    if (holds_codes(column, numbers)) column.type = ColumnType::category;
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

/// `1,3` is a list of choices where that is plain from its column, or where the file's other
/// numbers have points.
void find_choices(Table& table, std::span<const Survey> surveys, char separator) {
  bool has_points = false;
  bool has_commas = false;
  std::vector<Column*> possible;
  for (std::size_t index = 0; index < surveys.size(); ++index) {
    Column& column = table.columns[index];
    const Survey& survey = surveys[index];
    if (column.type != ColumnType::number || column.stated.decimal) continue;
    const Likelihood lists = survey.against[0] > 0 ? lists_choices(column) : Likelihood::no;
    if (lists == Likelihood::yes) column.type = ColumnType::category;
    if (lists == Likelihood::maybe) possible.push_back(&column);
    has_commas = has_commas || (lists == Likelihood::no && survey.against[0] > survey.against[1]);
    has_points = has_points || survey.against[1] > 0 ||
                 (separator == ',' && survey.twofold > 0 && lists == Likelihood::no);
  }
  if (has_commas || !has_points) return;
  for (Column* column : possible) column->type = ColumnType::category;
}

/// Whether `NA` marks missing numbers or dates, as it does in all that R writes.
bool uses_na(const Table& table) {
  return std::ranges::any_of(table.columns, [](const Column& column) {
    for (Row row = 0; column.is_numeric() && row < column.cells.size(); ++row) {
      if (std::isnan(column.numbers[row]) && column.cells[row] == "NA") return true;
    }
    return false;
  });
}

void count_numbers(Column& column) {
  column.missing = std::ranges::count_if(column.numbers, [](double x) { return std::isnan(x); });
  column.distinct = count_distinct(column.numbers);
}

void finish_numbers(Column& column, const Survey& survey, CellNotes& notes) {
  count_numbers(column);
  Convention& convention = column.convention;
  convention.sign = survey.sign;
  if (survey.words > 0 && !(convention.unit.empty() && convention.sign.empty())) {
    for (Row row = 0; row < column.cells.size() && !convention.is_mixed; ++row) {
      convention.is_mixed = is_stray(column, row) && !unit_or_sign_of(column.cells[row]).empty();
    }
  }
  notes.add(column, convention, column.numbers, column.qualified_row);
  if (convention.sign != "%") return;
  double largest = 0;
  for (const double number : column.numbers) largest = std::fmax(largest, std::abs(number));
  notes.add_fractions(column, column.numbers, largest);
}

/// Names the cause when a column is no numbers only because its units differ.
void mention_mixed_units(const Column& column, Mentions& mixed) {
  constexpr std::size_t most_units = 6;
  if (column.distinct <= 10 && 2 * column.distinct <= column.cells.size()) return;
  std::vector<std::string_view> units;
  for (std::size_t code = 0; code < column.distinct; code += column.distinct / 500 + 1) {
    const std::string_view cell = column.cells[column.values.rows[code]];
    const std::string_view unit = unit_or_sign_of(cell);
    if (unit.empty() && !is_placeholder(cell) && !read_number(cell).is_number()) return;
    const auto is_same = [&](std::string_view other) { return is_same_unit(unit, other); };
    if (!unit.empty() && std::ranges::none_of(units, is_same)) units.push_back(unit);
    if (units.size() > most_units) return;
  }
  if (units.size() < 2) return;
  mixed.add({in_quotes(units[0]), " and ", in_quotes(units[1]), " in ", in_quotes(column.name)});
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
  for (Column& column : table.columns) {
    column.stated = {.decimal = options.decimal != 0 || column.json_numbers,
                     .date_order = options.date_order != DateOrder::unknown,
                     .missing = options.missing.has_value()};
    if (options.decimal != 0 && !column.json_numbers) column.convention.decimal = options.decimal;
    column.convention.date_order = options.date_order;
    column.convention.missing = options.missing;
    surveys.push_back(try_values(column));
    report(0.5, 0.25, surveys.size());
  }
  find_choices(table, surveys, separator);
  settle_conventions(table, surveys, separator);

  const bool file_uses_na = uses_na(table);
  CellNotes cell_notes(table);
  Mentions mixed;
  Mentions with_na;
  Mentions respelt;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    Column& column = table.columns[index];
    if (column.is_numeric()) {
      finish_numbers(column, surveys[index], cell_notes);
    } else {
      find_values(column, file_uses_na, with_na);
      make_categories(column, respelt);
      mention_mixed_units(column, mixed);
    }
    report(0.75, 0.25, index + 1);
  }
  Notes& notes = table.cell_notes;
  cell_notes.write(notes);
  mixed.note(notes, "A column that mixes units is not read as numbers: ", ". Convert it to one.");
  with_na.note(notes, R"("NA" is kept as a code like the others in )",
               ". To count it as missing, list it under missing.");
  respelt.note(notes, "Spellings of one value count as the same: read ");
  for (const std::string& note : notes) table.notes.push_back(note);
}

Column number_column(std::string name, std::vector<double> numbers) {
  Column column;
  column.name = std::move(name);
  column.convention.type = ColumnType::number;
  column.stated.decimal = true;
  column.numbers = std::move(numbers);
  for (double& number : column.numbers) {
    if (!(std::abs(number) <= limits::number)) number = no_number;
  }
  count_numbers(column);
  return column;
}

}  // namespace netling
