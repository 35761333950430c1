#include "data/predictions_csv.h"

#include <algorithm>

#include "data/reading/lists.h"
#include "data/reading/numbers.h"
#include "data/table.h"

namespace netling {
namespace {

/// A spreadsheet runs a cell that starts with a sign, unless it is only a number. Some take the
/// full-width, small and typographic signs for the plain ones, and pass over spaces before them.
bool is_formula(std::string_view cell) {
  if (cell.empty() || is_digit(cell[0]) || is_letter(cell[0])) return false;
  if (cell[0] == '\t' || cell[0] == '\r' || cell[0] == '\n') return true;
  const std::string_view start = trimmed(cell);
  std::string_view rest = start;
  if (take_prefix(rest, {"=", "＝", "﹦", "@", "＠", "﹫"})) return true;
  return take_prefix(rest, {"+", "＋", "﹢", "-", "－", "﹣", "−"}) && !rest.empty() &&
         !read_number(start).is_number();
}

void append_cell(std::string& csv, std::string_view cell) {
  // With other separators in quotes too, a program that guesses the separator guesses right.
  const bool quoted = std::ranges::any_of(cell, [](char letter) {
    return letter == ',' || letter == '"' || letter == ';' ||
           static_cast<unsigned char>(letter) < ' ';
  });
  if (quoted) csv += '"';
  if (is_formula(cell)) csv += '\'';
  if (quoted) {
    for (const char letter : cell) csv.append(letter == '"' ? 2 : 1, letter);
    csv += '"';
  } else {
    csv += cell;
  }
  csv += ',';
}

/// The columns as the file had them: a list that is still there stands for its parts.
std::vector<const Column*> written_columns(const Table& table) {
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (columns.empty() || !column.json_numbers ||
        list_of_part(column.name) != columns.back()->name) {
      columns.push_back(&column);
    }
  }
  return columns;
}

void append_header(std::string& csv, std::span<const Column* const> columns, const Encoder& encoder,
                   std::span<const AddedColumn> added) {
  Dictionary taken;
  for (const Column* column : columns) {
    taken.add(column->name);
    append_cell(csv, column->name);
  }
  const auto append_new = [&](const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; taken.find(name) >= 0; ++number) name = join({wanted, "_", number});
    taken.add(name);
    append_cell(csv, name);
  };
  for (const std::string& target : encoder.targets()) {
    append_new(encoder.targets().size() == 1 ? "prediction" : "prediction_" + target);
  }
  for (const std::string& label : encoder.probability_names()) append_new("probability_" + label);
  for (const AddedColumn& column : added) append_new(column.name);
  csv.back() = '\n';
}

}  // namespace

std::string predictions_csv(const Dataset& data, const Encoder& encoder,
                            std::span<const double> values, std::span<const std::int32_t> classes,
                            std::span<const AddedColumn> added) {
  const Table& table = data.table();
  const std::size_t width = values.size() / table.rows;
  // Float32 has seven, and an offset can add to them.
  const int digits = encoder.probability_names().empty() ? 9 : 7;
  std::size_t bytes = table.rows * (table.columns.size() + 14 * (width + added.size()) + 8);
  for (const Column& column : table.columns) bytes += column.cells.bytes();
  std::string csv;
  csv.reserve(bytes);
  const std::vector<std::string>& files = data.files();
  if (!files.empty()) append_cell(csv, "file");

  const std::vector<const Column*> columns = written_columns(table);
  append_header(csv, columns, encoder, added);
  for (Row row = 0; row < table.rows; ++row) {
    if (!files.empty()) append_cell(csv, files[row]);
    for (const Column* column : columns) {
      if (column->cells.size() > 0) {
        append_cell(csv, column->cells[row]);
      } else {
        csv.append(column->written(row)) += ',';
      }
    }
    if (!classes.empty()) append_cell(csv, encoder.labels()[classes[row]]);
    for (const double value : values.subspan(row * width, width)) {
      csv += number_text(value, digits);
      csv += ',';
    }
    for (const AddedColumn& column : added) {
      const double value = column.values[row];
      if (!column.texts.empty()) {
        append_cell(csv, value < 0 ? "" : column.texts[static_cast<std::size_t>(value)]);
        continue;
      }
      csv += !column.is_flag ? number_text(value, digits) : value == 0 ? "false" : "true";
      csv += ',';
    }
    csv.back() = '\n';
  }
  return csv;
}

}  // namespace netling
