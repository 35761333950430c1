#include "data/reading/json_rows.h"

#include <algorithm>

#include "common/error.h"
#include "common/limits.h"
#include "data/reading/heading.h"
#include "data/reading/json_scanner.h"
#include "data/reading/lists.h"
#include "data/reading/plain_rows.h"
#include "data/reading/records.h"

namespace netling {
namespace {

/// Steps through the rows of a list, or through rows that follow one another to the text's end.
class JsonRowWalk {
 public:
  /// With `listed`, the scanner stands after the list's opening bracket.
  JsonRowWalk(const JsonScanner& start, bool listed, bool ends_text)
      : scanner(start), listed_(listed), ends_text_(ends_text) {}

  /// Moves to the next row and takes its bracket, `open`. False when there is none.
  bool next(char open) {
    if (!listed_ && !is_first_) scanner.take(',');
    const bool more = listed_ ? scanner.next_item(']', is_first_) : scanner.peek() != 0;
    is_first_ = false;
    if (!more && ends_text_ && scanner.peek() != 0) scanner.fail("the end of the file");
    if (more && !scanner.take(open)) {
      scanner.fail(open == '{' ? "a row that starts with {" : "a row that starts with [");
    }
    return more;
  }

  JsonScanner scanner;

 private:
  bool listed_;
  bool ends_text_;
  bool is_first_ = true;
};

bool starts_number(char letter) { return is_digit(letter) || letter == '-'; }

/// Rows that are lists, which may have titles and a header like any other records.
class JsonListReader final : public RecordReader {
 public:
  explicit JsonListReader(const JsonRowWalk& walk) : start_(walk), walk_(walk) {}

  bool next(Record& record) override {
    if (!walk_.next('[')) return false;
    JsonScanner& scanner = walk_.scanner;
    cells_ = {};
    while (scanner.next_item(']', cells_.size() == 0)) {
      const std::size_t at = cells_.size();
      check_table_size(0, at + 1);
      if (at >= has_numbers.size()) has_numbers.push_back(0);
      if (starts_number(scanner.peek())) has_numbers[at] = 1;
      cells_.add(scanner.value(buffer_, 2));
    }
    record.line = ++row_;
    record.cells.clear();
    for (std::size_t at = 0; at < cells_.size(); ++at) record.cells.push_back(cells_[at]);
    // A list may leave out its empty last cells.
    record.cells.resize(has_numbers.size());
    return true;
  }

  void rewind() override {
    walk_ = start_;
    row_ = 0;
  }

  std::vector<std::uint8_t> has_numbers;  ///< For each column.

 private:
  [[nodiscard]] double share() const override { return walk_.scanner.share(); }
  [[nodiscard]] std::size_t rows_left(std::size_t most) const override {
    return JsonScanner(walk_.scanner).skip_items(most);
  }

  JsonRowWalk start_;
  JsonRowWalk walk_;
  Cells cells_;
  std::string buffer_;
  std::uint32_t row_ = 0;
};

/// Whether lists to score are all rows, whose values go by their order: no early one names a column
/// of the model. For a model of `column1`, `column2`, … a wider row may lose blank columns, as its
/// training rows did.
bool go_by_order(JsonListReader& reader, const ReadOptions& options) {
  if (!options.model_columns || options.model_columns->empty() || options.header == true)
    return false;
  Table wanted;
  for (const std::string& name : *options.model_columns) {
    wanted.columns.emplace_back().name = list_of_part(name).value_or(name);
  }
  const ColumnFinder finder(wanted);
  constexpr int most_titles = 30;
  Record record;
  for (int index = 0; index < most_titles && reader.next(record); ++index) {
    const auto is_name = [&](std::string_view cell) { return finder.find(cell) >= 0; };
    if (std::ranges::any_of(record.cells, is_name)) return false;
  }
  if (!std::ranges::all_of(wanted.columns, is_place_name, &Column::name)) return true;
  reader.rewind();
  const bool has_row = reader.next(record) && std::ranges::any_of(record.cells, is_value);
  return has_row && finder.find(join({"column", record.cells.size()})) >= 0;
}

/// Each list is a row, and each of its values keeps its place, however many are missing.
Table read_in_order(JsonListReader& reader, const ReadOptions& options) {
  const bool is_one_list = list_of_part(options.model_columns.value_or(Notes(1))[0]).has_value();
  Table table;
  for (Record record; reader.next(record); reader.finish_row(table, options)) {
    while (table.columns.size() < record.cells.size()) {
      Column& column = table.columns.emplace_back();
      column.name = join({"column", table.columns.size()});
      column.cells.pad_to(table.rows);
    }
    for (std::size_t at = 0; at < record.cells.size(); ++at) {
      table.columns[at].cells.add(is_one_list ? as_list_item(record.cells[at]) : record.cells[at]);
    }
  }
  check_table_size(table.rows, table.columns.size());
  return table;
}

Table read_lists(const JsonRowWalk& walk, const ReadOptions& options) {
  JsonListReader probe(walk);
  JsonListReader reader(walk);
  const bool is_ordered = go_by_order(probe, options);
  Table table = is_ordered ? read_in_order(reader, options) : tabulate(reader, options);
  const auto is_named = [](const Column& column) { return !column.name.empty() || column.unnamed; };
  table.is_bare_lists = is_ordered || std::ranges::none_of(table.columns, is_named);
  for (std::size_t at = 0; at < std::min(table.columns.size(), reader.has_numbers.size()); ++at) {
    table.columns[at].json_numbers = reader.has_numbers[at] != 0;
  }
  return table;
}

/// Rows that are objects. An object inside a row gives the columns `outer.inner`.
class JsonObjectReader final : public RowSource {
 public:
  explicit JsonObjectReader(const JsonRowWalk& walk) : walk_(walk) {}

  Table read(const ReadOptions& options) {
    while (walk_.next('{')) {
      expected_ = 0;
      read_object(2);
      finish_row(table_, options);
    }
    check_table_size(table_.rows, table_.columns.size());
    for (Column& column : table_.columns) column.cells.pad_to(table_.rows);
    read_sides(table_, options);
    return std::move(table_);
  }

 private:
  [[nodiscard]] double share() const override { return walk_.scanner.share(); }
  [[nodiscard]] std::size_t rows_left(std::size_t most) const override {
    return JsonScanner(walk_.scanner).skip_items(most);
  }

  void read_object(int depth) {
    JsonScanner& scanner = walk_.scanner;
    scanner.check_depth(depth);
    const std::size_t outer = path_.size();
    for (bool is_first = true; scanner.next_item('}', is_first); is_first = false) {
      path_ += trimmed(scanner.key(buffer_));
      if (scanner.take('{')) {
        check_limit(static_cast<double>(path_.size()), limits::nested_name_bytes,
                    "bytes in a nested name");
        path_ += '.';
        read_object(depth + 1);
      } else {
        Column& column = column_at_path();
        column.json_numbers = column.json_numbers || starts_number(scanner.peek());
        column.json_lists = column.json_lists || scanner.peek() == '[';
        column.cells.pad_to(table_.rows);
        column.cells.add(scanner.value(buffer_, depth));
      }
      path_.resize(outer);
    }
  }

  Column& column_at_path() {
    auto& columns = table_.columns;
    // Rows nearly always have their keys in one order, which saves looking them up.
    if (expected_ >= columns.size() || !same_text(columns[expected_].name, path_)) {
      expected_ = static_cast<std::size_t>(names_.add(path_));
    }
    if (expected_ == columns.size()) {
      check_table_size(table_.rows + 1, columns.size() + 1);
      columns.emplace_back().name = path_;
      columns.back().unnamed = path_.empty();
    }
    if (columns[expected_].cells.size() > table_.rows) {
      refuse(code::bad_data,
             {"Row ", table_.rows + 1, " has the key ", in_quotes(path_), " twice."},
             {"Give one of them another name."});
    }
    return columns[expected_++];
  }

  JsonRowWalk walk_;
  Table table_;
  Dictionary names_;
  std::string path_;
  std::string buffer_;
  std::size_t expected_ = 0;
};

/// For a text that is one object: the longest list of rows in it, as in `{"data": [{…}, …]}`.
/// Anything else is rows that follow one another.
JsonRowWalk rows_of_object(const JsonScanner& start, Notes& notes) {
  JsonScanner scanner = start;
  JsonScanner best = start;
  std::string buffer;
  std::string best_key;
  double longest = 0;
  bool only_nested = true;
  bool lists_columns = false;
  scanner.take('{');
  for (bool is_first = true; scanner.next_item('}', is_first); is_first = false) {
    const std::string key(scanner.key(buffer));
    JsonScanner inside = scanner;
    only_nested = only_nested && (scanner.peek() == '[' || scanner.peek() == '{');
    const bool is_list = inside.take('[');
    if (!is_list || (inside.peek() != '{' && inside.peek() != '[')) {
      lists_columns = lists_columns || (is_list && key == "columns");
      scanner.value(buffer, 1);
      continue;
    }
    scanner = inside;
    check_table_size(scanner.skip_items(limits::rows), 0);
    if (!scanner.take(']')) return {inside, true, false};  // reading them says where they break
    if (const double length = scanner.share() - inside.share(); length > longest) {
      longest = length;
      best = inside;
      best_key = key;
    }
  }
  if (scanner.peek() != 0) return {start, false, true};
  if (lists_columns || (longest == 0 && only_nested)) {
    refuse(code::bad_data, {"The JSON is not a list of rows."},
           {"Write it as [{\"name\": value, …}, …], "
            "as pandas does with orient=\"records\"."});
  }
  if (longest == 0) return {start, false, true};
  add_note(notes, {"Read the rows under ", in_quotes(best_key), ", and nothing else in the file."});
  return {best, true, false};
}

}  // namespace

bool looks_like_json(std::string_view text) {
  JsonScanner scanner(text);
  if (scanner.take('{'))
    return scanner.peek() == '"' || scanner.peek() == '}' || scanner.peek() == 0;
  if (!scanner.take('[')) return false;
  const char first = scanner.peek();
  if (first == 0 || first == '{' || first == '[' || first == ']' || first == '"') return true;
  // `[1, 2]` is a row, and `[2024] sales` a title.
  const std::string_view line = trimmed(text.substr(0, text.find('\n')));
  return starts_number(first) && line.find(']') + 1 == line.size();
}

Table read_json_rows(std::string_view text, const ReadOptions& options) {
  JsonScanner scanner(text);
  Notes notes;
  JsonRowWalk walk(scanner, false, true);
  if (!scanner.take('[')) {
    walk = rows_of_object(scanner, notes);
  } else if (const char first = scanner.peek(); first == '{' || first == '[' || first == ']') {
    walk = {scanner, true, true};
  }
  Table table =
      walk.scanner.peek() == '[' ? read_lists(walk, options) : JsonObjectReader(walk).read(options);
  for (std::string& note : notes) table.notes.push_back(std::move(note));
  return table;
}

}  // namespace netling
