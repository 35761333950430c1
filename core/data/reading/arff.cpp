#include "data/reading/arff.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/categories.h"
#include "data/reading/numbers.h"
#include "data/reading/records.h"
#include "data/reading/typing.h"

namespace netling {
namespace {

/// Takes a value off `line`, and the comma or spaces after it. Quotes may be single or double.
/// Without them it ends at any of `ends`.
std::string take_arff_value(std::string_view& line, std::string_view ends) {
  std::string value;
  std::size_t at = 0;
  if (line.starts_with('\'') || line.starts_with('"')) {
    for (at = 1; at < line.size() && line[at] != line[0]; ++at) {
      const bool is_escape = line[at] == '\\' && at + 1 < line.size();
      if (is_escape) ++at;
      value += is_escape && is_one_of(line.substr(at, 1), "n r t") ? ' ' : line[at];
    }
    ++at;
  } else {
    at = line.find_first_of(ends);
    value = trimmed(line.substr(0, at));
    if (value == "?") value.clear();
  }
  line = trimmed(line.substr(std::min(at, line.size())));
  if (line.starts_with(',')) line = trimmed(line.substr(1));
  return value;
}

class ArffReader final : public RowSource {
 public:
  explicit ArffReader(std::string_view text) : text_(text), rest_(text) {}

  /// Takes the next line that is neither blank nor a remark. It is empty at the end.
  std::string_view next_line() {
    while (!rest_.empty()) {
      std::size_t end = 0;
      while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
      const std::string_view line = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(
          std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
      ++line_;
      if (!line.empty() && line[0] != '%') return line;
    }
    return {};
  }

  Table read(const ReadOptions& options) {
    read_attributes();
    for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
      if (line[0] == '{') {
        read_sparse_row(line);
      } else {
        read_row(line);
      }
      table_.lines.push_back(line_);
      finish_row(table_, options);
    }
    check_table_size(table_.rows, table_.columns.size());
    if (table_.rows == 0) refuse(code::bad_data, {"The ARFF file has no rows after @data."});
    name_columns(table_);
    type_columns(table_, options, ',');
    for (std::size_t at = 0; at < table_.columns.size(); ++at) {
      if (!attributes_[at].is_nominal || table_.columns[at].type != ColumnType::number) continue;
      make_nominal(table_.columns[at]);
    }
    return std::move(table_);
  }

 private:
  struct Attribute {
    bool is_nominal = false;
    std::string zero = "0";  ///< What a sparse row leaves out: 0, or the first category.
  };

  [[nodiscard]] double share() const override {
    return 1 - static_cast<double>(rest_.size()) / static_cast<double>(text_.size());
  }
  [[nodiscard]] std::size_t rows_left(std::size_t most) const override {
    ArffReader ahead(rest_);
    std::size_t rows = 0;
    while (rows <= most && !ahead.next_line().empty()) ++rows;
    return rows;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    refuse(code::bad_data, {"Line ", line_, " of the ARFF file must have ", expected, "."});
  }

  void read_attributes() {
    for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
      const std::string keyword = folded(take_arff_value(line, " \t"));
      if (keyword == "@data" && !attributes_.empty()) return;
      if (keyword == "@data") fail("attributes above it");
      if (keyword != "@attribute") continue;
      check_table_size(0, attributes_.size() + 1);
      Column& column = table_.columns.emplace_back();
      column.name = take_arff_value(line, " \t{");
      if (column.name.empty()) fail("a name");
      if (folded(line).starts_with("relational")) fail("a type other than relational");
      Attribute& attribute = attributes_.emplace_back();
      attribute.is_nominal = line.starts_with('{');
      column.json_numbers =
          !attribute.is_nominal && !is_one_of(folded(line.substr(0, 4)), "date stri");
      if (!attribute.is_nominal) continue;
      line = trimmed(line.substr(1));
      attribute.zero = take_arff_value(line, ",}");
    }
  }

  void read_row(std::string_view line) {
    // Values are parted by commas or tabs, or in some old files by spaces.
    const std::string_view ends = line.find_first_of(",\t") == std::string_view::npos ? " " : ",\t";
    for (Column& column : table_.columns) {
      if (line.empty()) fail(counted(attributes_.size(), "value"));
      column.cells.add(take_arff_value(line, ends));
    }
    // A row's weight, {2}, or a remark may follow.
    if (!line.empty() && line[0] != '{' && line[0] != '%')
      fail(counted(attributes_.size(), "value"));
  }

  /// `{1 0.5, 3 yes}` gives values by their attribute's index.
  void read_sparse_row(std::string_view line) {
    std::size_t next = 0;
    const auto fill_to = [&](std::size_t end) {
      for (; next < end; ++next) table_.columns[next].cells.add(attributes_[next].zero);
    };
    for (line = trimmed(line.substr(1)); !line.starts_with('}');) {
      const double index = plain_number(take_arff_value(line, " \t"));
      const bool is_in_order =
          index >= static_cast<double>(next) && index < static_cast<double>(attributes_.size());
      if (!is_in_order) {
        fail("the indexes of attributes, in order");
      }
      fill_to(static_cast<std::size_t>(index));
      table_.columns[next++].cells.add(take_arff_value(line, ",}"));
    }
    fill_to(attributes_.size());
  }

  /// Nominal values are names, even when they are numbers.
  void make_nominal(Column& column) const {
    Cells cells;
    for (Row row = 0; row < table_.rows; ++row) cells.add(column.written(row));
    column.cells = std::move(cells);
    column.values = categories_of(column, false);
    column.type = ColumnType::category;
    column.numbers = {};
    column.merged = true;
    column.distinct = column.values.size();
  }

  std::string_view text_;
  std::string_view rest_;
  std::uint32_t line_ = 0;
  std::vector<Attribute> attributes_;
  Table table_;
};

}  // namespace

bool looks_like_arff(std::string_view text) {
  const std::string_view start = trimmed(text.substr(0, 64));
  if (!start.starts_with('@') && !start.starts_with('%')) return false;
  return folded(ArffReader(text).next_line().substr(0, 9)) == "@relation";
}

Table read_arff(std::string_view text, const ReadOptions& options) {
  return ArffReader(text).read(options);
}

}  // namespace netling
