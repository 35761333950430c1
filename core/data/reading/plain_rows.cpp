#include "data/reading/plain_rows.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "common/error.h"
#include "data/reading/json_scanner.h"
#include "data/reading/lists.h"
#include "data/reading/numbers.h"
#include "data/reading/records.h"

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

/// The values of a side's JSON lists.
struct Places {
  std::vector<Column> columns;
  bool has_words = false;
  std::optional<Row> odd_row;  ///< The first of another length, where reading ended.
};

Places places_of(const Column& side) {
  Places places;
  std::vector<Column>& columns = places.columns;
  std::string buffer;
  for (Row row = 0; row < side.cells.size() && !places.odd_row; ++row) {
    JsonScanner scanner(side.cells[row]);
    const std::size_t length = columns.size();
    const bool is_list = scanner.take('[');
    std::size_t at = 0;
    for (; is_list && scanner.next_item(']', at == 0); ++at) {
      if (at == columns.size()) {
        check_table_size(side.cells.size(), at + 1);
        columns.emplace_back().name = part_name(side.name, at);
      }
      const bool is_text = scanner.peek() == '"';
      const std::string_view value = scanner.value(buffer, 1);
      places.has_words |= is_text && !is_missing(value) && std::isnan(plain_number(value));
      columns[at].json_numbers |= !is_text && !value.empty();
      columns[at].cells.pad_to(row);
      columns[at].cells.add(as_list_item(value));
    }
    const bool is_other = is_list ? at > 0 && length > 0 && at != length : !side.cells[row].empty();
    if (is_other) places.odd_row = row;
  }
  for (Column& column : columns) column.cells.pad_to(side.cells.size());
  return places;
}

bool has_quotes(const Cells& cells) {
  for (Row row = 0; row < cells.size(); ++row) {
    if (cells[row].find('"') != std::string_view::npos) return true;
  }
  return false;
}

/// Lists of numbers are left to split_lists(), and words in lists of several lengths are a text.
void split_word_lists(Table& table, std::string_view name) {
  const auto side = std::ranges::find(table.columns, name, &Column::name);
  if (side == table.columns.end() || !side->json_lists) return;
  if (!has_quotes(side->cells)) return;
  Places places = places_of(*side);
  if (name == "output" && places.has_words && places.columns.size() > 1) {
    refuse(code::bad_data, {"\"output\" has lists of several values, with words among them."},
           {"Give each row one word, or write several labels as { red: 1, dark: 1 }."});
  }
  if (!places.has_words) return;
  if (places.odd_row) {
    if (std::ranges::none_of(places.columns, &Column::json_numbers)) return;
    refuse(code::bad_data,
           {in_quotes(name), " must hold lists of one length, but row ", *places.odd_row + 1,
            " has ", in_quotes(side->cells[*places.odd_row]), "."});
  }
  const auto next = table.columns.erase(side);
  table.columns.insert(next, std::make_move_iterator(places.columns.begin()),
                       std::make_move_iterator(places.columns.end()));
}

void fill_absent_keys(Table& table) {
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

}  // namespace

bool has_only_sides(const Table& table) {
  const std::size_t inputs = count_side(table, input_keys);
  const std::size_t outputs = count_side(table, output_keys);
  return inputs > 0 && outputs > 0 && inputs + outputs == table.columns.size();
}

void read_sides(Table& table, const ReadOptions& options) {
  const bool is_plain = has_only_sides(table);
  if (is_plain) fill_absent_keys(table);
  const auto& wanted = options.model_columns;
  for (const std::string_view side : {"input", "output"}) {
    const auto is_part = [&](const std::string& name) { return list_of_part(name) == side; };
    if (wanted ? std::ranges::any_of(*wanted, is_part) : is_plain) split_word_lists(table, side);
  }
  // Rows without any key are rows all the same.
  if (table.columns.empty() && wanted && !wanted->empty() &&
      wanted->front().starts_with(input_keys)) {
    Column& column = table.columns.emplace_back();
    column.name = wanted->front();
    column.cells.pad_to(table.rows);
  }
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
