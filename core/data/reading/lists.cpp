#include "data/reading/lists.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/lean.h"
#include "data/json_fields.h"
#include "data/reading/numbers.h"
#include "data/reading/plain_rows.h"
#include "data/reading/records.h"

namespace netling {
namespace {

using ListItems = std::vector<std::string_view>;

/// Reads a list as JSON, Python, NumPy, PyTorch or PostgreSQL writes it. Lists within it are
/// flattened. False for a cell that is no list of numbers.
bool read_list(std::string_view cell, ListItems& items) {
  items.clear();
  // (5) and (1,234) are an accountant's numbers, and (0, 10] is an interval.
  const bool is_list = (cell.starts_with('[') && cell.ends_with(']')) ||
                       (cell.starts_with('{') && cell.ends_with('}')) ||
                       (cell.ends_with(')') &&
                        (cell.starts_with("array([") || cell.starts_with("tensor([") ||
                         (cell.starts_with('(') && cell.find(", ") != std::string_view::npos)));
  if (!is_list) return false;
  const auto parts_items = [](char letter) {
    return letter <= ' ' || letter == ',' || (letter | 32) == '{' || (letter | 32) == '}' ||
           letter == '(' || letter == ')' || letter == '"' || letter == '\'';
  };
  for (std::size_t start = 0, end = 0; start < cell.size(); start = end + 1) {
    for (end = start; end < cell.size() && !parts_items(cell[end]);) ++end;
    const std::string_view item = cell.substr(start, end - start);
    const bool is_call = end < cell.size() && cell[end] == '(';  // np.float64(0.5)
    if (item.empty() || is_call || item.starts_with("dtype=")) continue;
    if (!std::isnan(plain_number(item))) {
      items.push_back(item);
    } else if (const std::string_view truth = as_list_item(item); truth != item) {
      items.push_back(truth);
    } else if (is_missing(item) || is_one_of(item, "None inf -inf Infinity -Infinity")) {
      items.emplace_back();
    } else {
      return false;
    }
  }
  return true;
}

bool lacks_list(std::string_view cell, const ListItems& items, bool is_list) {
  return is_list ? items.empty() : is_missing(cell) || cell == "None";
}

/// The length of a column's lists, or 0 when it holds other things. Where the lengths differ,
/// `odd_row` is set to a row that shows it.
std::size_t list_length(const Cells& cells, std::optional<Row>& odd_row) {
  ListItems items;
  std::size_t length = 0;
  for (Row row = 0; row < cells.size(); ++row) {
    const bool is_list = read_list(cells[row], items);
    if (lacks_list(cells[row], items, is_list)) continue;
    if (is_list && (length == 0 || items.size() == length)) {
      length = items.size();
      continue;
    }
    odd_row = row;
    break;
  }
  return length;
}

/// The columns of a list's parts. `classes` gets the place of each row's 1, while all are one-hot.
std::vector<Column> parts_of(const Column& list, std::size_t length, Cells& classes) {
  std::vector<Column> parts(length);
  ListItems items;
  for (Row row = 0; row < list.cells.size(); ++row) {
    const bool is_there = read_list(list.cells[row], items) && !items.empty();
    std::size_t zeros = 0;
    std::size_t one = length;
    for (std::size_t at = 0; at < length; ++at) {
      parts[at].cells.add(is_there ? items[at] : "");
      if (!is_there || classes.size() != row) continue;
      if (plain_number(items[at]) == 0) ++zeros;
      if (plain_number(items[at]) == 1) one = at;
    }
    if (classes.size() == row && length > 1 &&
        (!is_there || (one < length && zeros + 1 == length))) {
      classes.add(is_there ? join({one}) : "");
    }
  }
  for (std::size_t at = 0; at < length; ++at) {
    parts[at].name = part_name(list.name, at);
    parts[at].json_numbers = true;
  }
  return parts;
}

/// The lists among `names`, each as long as its last part there says.
std::vector<ListLength> lists_among(std::span<const std::string> names) {
  std::vector<ListLength> lists;
  Dictionary seen;
  for (const std::string& name : names) {
    const std::optional<std::string_view> list = list_of_part(name);
    if (!list) continue;
    const auto code = static_cast<std::size_t>(seen.add(*list));
    if (code == lists.size()) lists.push_back({std::string(*list)});
    const double index =
        plain_number(name.substr(list->size() + 1, name.size() - list->size() - 2));
    lists[code].length = std::max(lists[code].length, static_cast<std::size_t>(index) + 1);
  }
  return lists;
}

/// Finds lists by name, as columns are found.
class ListFinder {
 public:
  explicit ListFinder(std::vector<ListLength> all) : lists(std::move(all)), finder_(named()) {}

  [[nodiscard]] const ListLength* find(std::string_view name) const {
    const int index = finder_.find(name);
    return index < 0 ? nullptr : &lists[index];
  }

  std::vector<ListLength> lists;

 private:
  const Table& named() {
    for (const ListLength& list : lists) table_.columns.emplace_back().name = list.name;
    return table_;
  }

  Table table_;
  ColumnFinder finder_;
};

}  // namespace

std::string part_name(std::string_view list, std::size_t index) {
  return join({list, "[", index, "]"});
}

std::string_view as_list_item(std::string_view value) {
  if (is_one_of(value, "true True")) return "1";
  return is_one_of(value, "false False") ? "0" : value;
}

std::optional<std::string_view> list_of_part(std::string_view name) {
  const std::size_t open = name.rfind('[');
  const bool is_part = name.ends_with(']') && open != std::string_view::npos &&
                       name.size() - open > 2 && name.size() - open < 8 &&
                       name.find_first_not_of("0123456789", open + 1) == name.size() - 1;
  return is_part ? std::optional(name.substr(0, open)) : std::nullopt;
}

bool may_have_lists(const Table& table, const ReadOptions& options) {
  for (const Column& column : table.columns) {
    Row row = 0;
    while (row + 1 < table.rows && is_missing(column.cells[row])) ++row;
    const std::string_view cell = column.cells[row];
    if (cell.ends_with(']') || cell.ends_with('}') || cell.ends_with(')') || cell == "None")
      return true;
  }
  return options.model_columns &&
         std::ranges::any_of(*options.model_columns,
                             [](const std::string& name) { return name.ends_with(']'); });
}

void split_lists(Table& table, const ReadOptions& options) {
  const bool is_scored = options.model_columns.has_value();
  const bool is_plain = !is_scored && has_only_sides(table);
  const ListFinder wanted(lists_among(options.model_columns.value_or(Notes())));
  const ListFinder split_already(lists_among(table.names()));
  std::vector<Column> columns;
  Mentions split;
  Mentions uneven;
  std::size_t width = table.columns.size();
  for (Column& column : table.columns) {
    const ListLength* trained = wanted.find(column.name);
    std::optional<Row> odd_row;
    std::size_t length = 0;
    // A model of arrays has no columns, and takes whatever numbers there are.
    const bool is_read = !is_scored || trained != nullptr || options.model_columns->empty();
    if (is_read && split_already.find(column.name) == nullptr) {
      length = list_length(column.cells, odd_row);
      // Elsewhere other columns are left to learn from.
      if (odd_row && (trained != nullptr || (length > 0 && is_plain))) {
        refuse(code::bad_data,
               {in_quotes(column.name), " must hold lists of numbers, all of one length, but ",
                table.place(*odd_row), " has ", in_quotes(column.cells[*odd_row]), "."});
      }
      if (odd_row && length > 0)
        uneven.add({in_quotes(column.name), " (", table.place(*odd_row), ")"});
      if (odd_row) length = 0;
      if (length == 0 && trained != nullptr) length = trained->length;
    }
    check_table_size(table.rows, width += length);
    Cells classes;
    std::vector<Column> parts =
        length > 0 ? parts_of(column, length, classes) : std::vector<Column>();
    if (length > 0 && !is_scored) split.add({in_quotes(column.name), " (", length, ")"});
    if (length == 0 || trained != nullptr) {
      columns.push_back(std::move(column));
    } else if (classes.size() == table.rows && !is_scored) {
      column.cells = std::move(classes);
      columns.push_back(std::move(column));
    }
    for (Column& part : parts) columns.push_back(std::move(part));
  }
  table.columns = std::move(columns);
  split.note(table.notes, "Each number of a list is a column: ");
  uneven.note(table.notes, "Lists stay text unless all are numbers of one length: ");
}

std::vector<ListLength> lists_in(const Table& table) {
  // `Sales [2020]` is no part of a list, since there is no `Sales [0]`.
  const auto is_first_part = [](const Column& column) { return column.name.ends_with("[0]"); };
  if (std::ranges::none_of(table.columns, is_first_part)) return {};
  return lists_among(table.names());
}

void check_list_lengths(std::span<const ListLength> trained, const Table& table) {
  const ListFinder given(lists_in(table));
  const ColumnFinder columns(table);
  for (const ListLength& list : trained) {
    const ListLength* found = given.find(list.name);
    // Parts that are given one by one may be just those that the model reads.
    if (found == nullptr || found->length == list.length ||
        (found->length < list.length && columns.find(list.name) < 0)) {
      continue;
    }
    refuse(code::bad_data,
           {in_quotes(list.name), " has lists of ", counted(found->length, "number"), ", but had ",
            list.length, " in training."});
  }
}

void name_list_parts(Json& settings, const Table& table) {
  leave_to_full_binary();
  const ListFinder lists(lists_in(table));
  const ColumnFinder finder(table);
  Json columns = Json::object();
  const auto set_parts = [&](const ListLength& list, const Json& entry) {
    for (std::size_t at = 0; at < list.length; ++at) {
      const std::string part = part_name(list.name, at);
      if (finder.find(part) >= 0 && field(settings["columns"], part) == nullptr) {
        put(columns, part, entry);
      }
    }
  };

  const ListLength* classes = nullptr;
  if (const Json* target = field(settings, "target")) {
    Json names = Json::array();
    for (const Json& name :
         target->is_array() ? list_at(settings, "target") : std::span(target, 1)) {
      const ListLength* list = lists.find(text_of(name));
      const bool is_class = list != nullptr && finder.find(list->name) >= 0 &&
                            target->size() == 1 && text_at(settings, "task") != "regression";
      if (is_class) classes = list;
      if (list == nullptr || is_class) names.push_back(name);
      for (std::size_t at = 0; list != nullptr && !is_class && at < list->length; ++at) {
        names.push_back(part_name(list->name, at));
      }
    }
    settings["target"] = std::move(names);
  }
  if (classes != nullptr) {
    set_parts(*classes, "ignore");
    settings["task"] = "classification";
  }
  for (const auto& [name, entry] : settings["columns"].get_ref<const Json::object_t&>()) {
    const ListLength* list = lists.find(name);
    if (list == nullptr || list == classes) {
      put(columns, name, entry);
    } else {
      set_parts(*list, entry);
    }
  }
  for (const ListLength& list : lists.lists) {
    const bool has_classes = finder.find(part_name(list.name, 0)) >= 0;
    if (&list != classes && has_classes && finder.find(list.name) >= 0)
      put(columns, list.name, "ignore");
  }
  settings["columns"] = std::move(columns);
}

}  // namespace netling
