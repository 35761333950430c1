#include "data/table.h"

#include <cmath>

#include "common/error.h"
#include "common/lean.h"
#include "data/reading/dates.h"
#include "data/reading/units.h"

namespace netling {
namespace {

/// What `Body mass`, `body_mass` and `bodyMass` have in common.
std::string loose_name(std::string_view name) {
  std::string loose = folded(name);
  std::erase_if(loose, [](char letter) { return letter == ' ' || letter == '_'; });
  return loose;
}

}  // namespace

const char* type_name(ColumnType type) {
  switch (type) {
    case ColumnType::number:
      return "number";
    case ColumnType::category:
      return "category";
    case ColumnType::date:
      return "date";
    case ColumnType::text:
      break;
  }
  return "text";
}

ColumnType type_named(std::string_view name) {
  for (const ColumnType type : {ColumnType::number, ColumnType::category, ColumnType::date}) {
    if (name == type_name(type)) return type;
  }
  return ColumnType::text;
}

std::string value_text(double value, ColumnType type) {
  return type == ColumnType::date ? date_text(value) : number_text(value);
}

std::string Column::written(Row row) const {
  if (cells.size() > 0) return std::string(cells[row]);
  return std::isnan(numbers[row]) ? "" : number_text(numbers[row]);
}

std::string Column::spelling(Row row) const {
  if (!is_numeric() || std::isnan(numbers[row])) return written(row);
  return value_text(numbers[row], type);
}

std::string Table::place(Row row) const {
  return lines.empty() ? join({"row ", row + 1}) : join({"line ", lines[row]});
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> all;
  all.reserve(columns.size());
  for (const Column& column : columns) all.push_back(column.name);
  return all;
}

ColumnFinder::ColumnFinder(const Table& table) : table_(&table) {
  for (const Column& column : table.columns) {
    const int index = exact_.add(column.name);
    loose_.add(loose_name(column.name));
    if (loose_.size() > loose_columns_.size()) loose_columns_.push_back(index);
  }
}

int ColumnFinder::find(std::string_view name) const {
  if (const int index = exact_.find(name); index >= 0) return index;
  const int code = loose_.find(loose_name(name));
  return code < 0 ? -1 : loose_columns_[code];
}

int ColumnFinder::require(std::string_view name, std::string_view place) const {
  const int index = find(name);
  if (index < 0) {
    refuse_at(code::unknown_column, {place}, {"the data has no column ", in_quotes(name), "."},
              {suggest(name, table_->names())});
  }
  return index;
}

namespace {

std::string doubt_problem(const Table& table, const Column& column) {
  const Row row = column.doubtful_row;
  const std::string_view cell = column.cells[row];
  const bool is_date = column.type == ColumnType::date;
  std::string meanings;
  if (is_date) {
    for (const double days : read_date(cell, column.convention.first_year).by_order) {
      if (!std::isnan(days)) meanings += join({meanings.empty() ? "" : " or ", date_text(days)});
    }
  } else {
    const NumberReading reading = read_measure(cell, column.convention.unit);
    meanings = join({number_text(reading.with_point), " or ", number_text(reading.with_comma)});
  }
  return join({"In ", in_quotes(column.name), ", ", in_quotes(cell), " (", table.place(row),
               ") is ambiguous: it could be ", meanings, "."});
}

std::string doubt_remedy(const Column& column) {
  return join(
      {column.doubt == Doubt::open ? "Set"
                                   : join({"It is read as ", column.spelling(column.doubtful_row),
                                           "; to change that, set"}),
       column.type == ColumnType::date ? R"( the date order (dateOrder) to "dmy", "mdy" or "ymd".)"
                                       : R"( the decimal mark (decimal) to "." or ",".)"});
}

}  // namespace

std::string doubt_message(const Table& table, const Column& column) {
  leave_to_full_binary();
  return join({doubt_problem(table, column), " ", doubt_remedy(column)});
}

void check_doubt(const Table& table, const Column& column, Notes& notes) {
  if (column.doubt == Doubt::open) {
    refuse(code::ambiguous_data, {doubt_problem(table, column)}, {doubt_remedy(column)},
           {column.type == ColumnType::date ? "options.dateOrder" : "options.decimal"});
  }
  if (column.doubt == Doubt::assumed) notes.push_back(doubt_message(table, column));
}

}  // namespace netling
