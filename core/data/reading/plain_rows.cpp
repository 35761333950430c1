#include "data/reading/plain_rows.h"

#include <algorithm>
#include <utility>

#include "data/reading/lists.h"

namespace netling {
namespace {

/// Whether a column is a side, or one of its numbers or keys.
bool is_of_side(std::string_view name, std::string_view keys) {
  const std::string_view side = keys.substr(0, keys.size() - 1);
  return name == side || name.starts_with(keys) || list_of_part(name) == side;
}

std::size_t count_side(const Table& table, std::string_view keys) {
  return std::ranges::count_if(table.columns,
                               [&](const Column& column) { return is_of_side(column.name, keys); });
}

}  // namespace

void fill_absent_keys(Table& table) {
  const std::size_t inputs = count_side(table, input_keys);
  const std::size_t outputs = count_side(table, output_keys);
  if (inputs == 0 || outputs == 0 || inputs + outputs < table.columns.size()) return;
  std::size_t filled = 0;
  for (Column& column : table.columns) {
    if (!column.json_numbers || column.name.find('.') == std::string::npos) continue;
    Cells cells;
    for (Row row = 0; row < table.rows; ++row) {
      const bool is_absent = column.cells[row].empty();
      cells.add(is_absent ? "0" : column.cells[row]);
      filled += is_absent ? 1 : 0;
    }
    column.cells = std::move(cells);
  }
  if (filled > 0) add_note(table.notes, {"A number that input or output lacks counts as 0."});
}

Json plain_target(const Table& table) {
  if (table.columns.size() > 1 && table.is_bare_lists) return table.columns.back().name;
  if (count_side(table, input_keys) == 0 || count_side(table, output_keys) == 0) return {};
  Json keys;
  for (const Column& column : table.columns) {
    if (column.name.starts_with(output_keys)) keys.push_back(column.name);
  }
  return keys.is_null() ? Json("output") : keys;
}

}  // namespace netling
