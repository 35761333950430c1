#include "data/reading/typing.h"

#include <algorithm>
#include <cmath>

#include "common/limits.h"
#include "data/categories.h"
#include "data/reading/cell_notes.h"
#include "data/reading/codes.h"
#include "data/reading/conventions.h"
#include "data/reading/units.h"
#include "data/reading/value_types.h"

namespace netling {
namespace {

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
[[gnu::noinline]] void find_values(Column& column, bool file_uses_na, Mentions& with_na) {
  MissingMarks& marks = column.convention.missing;
  column.values = distinct_cells(column.cells, marks);
  if (marks || column.values.size() > limits::categories || !has_na_code(column, file_uses_na)) {
    return;
  }
  marks = marks_without_na();
  column.values = distinct_cells(column.cells, marks);
  with_na.add({in_quotes(column.name)});
}

[[gnu::noinline]] void make_categories(Column& column, Mentions& respelt) {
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
  if (!column.respelt) return;
  // A model keeps the notes, so they quote no value that only a few rows of a large table have.
  const std::size_t fewest_quoted = column.cells.size() < 20 ? 1 : 5;
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::int32_t code = column.values.codes[row];
    if (code == Distinct::missing || column.values.counts[code] < fewest_quoted) continue;
    if (const std::string_view usual = column.cells[column.values.rows[code]];
        !same_text(usual, column.cells[row])) {
      respelt.add(
          {in_quotes(column.cells[row]), " as ", in_quotes(usual), " in ", in_quotes(column.name)});
      return;
    }
  }
  respelt.add({"some rare ones alike in ", in_quotes(column.name)});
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
    surveys.push_back(find_type(column));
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
      if (const std::string units = mixed_units(column); !units.empty()) {
        mixed.add({units, " in ", in_quotes(column.name)});
      }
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
