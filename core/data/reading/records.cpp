#include "data/reading/records.h"

#include <algorithm>

#include "common/error.h"
#include "common/limits.h"
#include "data/reading/asides.h"

namespace netling {
namespace {

bool repeats(const Record& record, std::size_t extent, const Cells& earlier) {
  if (extent != earlier.size()) return false;
  for (std::size_t at = 0; at < extent; ++at) {
    if (record.cells[at] != earlier[at]) return false;
  }
  return true;
}

[[noreturn]] void refuse_width(const Record& record, std::size_t found, std::size_t width) {
  refuse(code::bad_data,
         {"Line ", record.line, " has ", counted(found, "cell"), ", but the table has ",
          counted(width, "column"), "."},
         {found > width ? "Put quotes around a cell that holds the separator, or set the separator."
                        : "Between spaces there is no telling which is missing: write NA there."},
         {"options.separator"});
}

/// A trailing separator makes a column with no name and no cells.
void drop_blank_columns(Table& table) {
  const std::size_t dropped = std::erase_if(table.columns, [](const Column& column) {
    return column.name.empty() && column.cells.bytes() == 0;
  });
  if (dropped > 0) {
    add_note(table.notes, {"Left out ", counted(dropped, "column"), " with no name and no cells."});
  }
}

std::size_t most_rows_of(std::size_t columns) {
  return std::min<std::size_t>(limits::rows, limits::cells / std::max<std::size_t>(columns, 1));
}

}  // namespace

void check_table_size(std::size_t rows, std::size_t columns) {
  check_limit(static_cast<double>(columns), limits::columns, "columns");
  check_limit(static_cast<double>(rows), limits::rows, "rows");
  check_limit(static_cast<double>(rows) * static_cast<double>(columns), limits::cells, "cells");
}

bool is_worth_counting(std::size_t rows, std::size_t columns, double share) {
  return static_cast<double>(2 * rows) > share * static_cast<double>(most_rows_of(columns));
}

void RowSource::finish_row(Table& table, const ReadOptions& options) {
  constexpr std::size_t rows_between_checks = 256;
  if (++table.rows % rows_between_checks != 0) return;
  const std::size_t width = table.columns.size();
  if (all_rows_ == 0 && is_worth_counting(table.rows, width, share())) {
    all_rows_ = table.rows + rows_left(most_rows_of(width));
  }
  check_table_size(std::max(all_rows_, table.rows), width);
  for (Column& column : table.columns) column.cells.expect(share());
  if (options.on_progress && table.rows % (16 * rows_between_checks) == 0) {
    options.on_progress(share() / 2);
  }
}

bool is_place_name(std::string_view name) {
  return name.starts_with("column") && has_digit(name) &&
         name.find_first_not_of("0123456789", 6) == std::string_view::npos;
}

void name_columns(Table& table) {
  drop_blank_columns(table);
  Dictionary taken;
  std::vector<std::uint32_t> uses;  // of each name in `taken`
  const auto take = [&](std::string_view name) {
    const std::int32_t code = taken.add(name);
    uses.resize(taken.size());
    return code;
  };
  // Every name in the header keeps its first column, so new names must avoid them all.
  for (const Column& column : table.columns) take(column.name);
  Mentions renamed;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    std::string& name = table.columns[index].name;
    if (name.empty()) {
      name = join({"column", index + 1});
      if (taken.find(name) != Dictionary::absent) name += "_unnamed";
    }
    const std::int32_t code = take(name);
    if (++uses[code] == 1) continue;
    while (taken.find(join({name, "_", uses[code]})) != Dictionary::absent) ++uses[code];
    name = join({name, "_", uses[code]});
    const std::int32_t new_code = take(name);
    ++uses[new_code];
    renamed.add({in_quotes(name)});
  }
  renamed.note(table.notes, "Numbered the columns that repeat a name: ");
}

Table tabulate(RecordReader& reader, const ReadOptions& options) {
  Table table;
  const Heading heading = find_heading(reader, options, table.notes);
  const std::size_t width = heading.names.size();
  check_table_size(0, width);
  table.columns.resize(width);
  for (std::size_t at = 0; at < width; ++at) {
    table.columns[at].name = heading.names[at];
    table.columns[at].unnamed = heading.has_header && heading.names[at].empty();
  }

  Mentions empty;
  Mentions repeated;
  Asides asides(heading, options.model_columns.has_value());
  std::vector<std::uint32_t> short_lines;
  Record record;
  std::size_t blank_lines = 0;  // since the last row: those that end the file need no note
  reader.rewind();
  for (std::size_t index = 0; reader.next(record); ++index) {
    if (index < heading.records) continue;
    const std::size_t extent = extent_of(record);
    if (extent == 0) {
      if (record.cells.size() > 1) empty.add({"line ", record.line});
      blank_lines = record.cells.size() > 1 ? 0 : blank_lines + 1;
      asides.set_off();
      continue;
    }
    if (is_ruled_line(record)) continue;
    for (; blank_lines > 0; --blank_lines) empty.add({"line ", record.line - blank_lines});

    if (std::ranges::any_of(heading.lines,
                            [&](const Cells& line) { return repeats(record, extent, line); })) {
      repeated.add({"line ", record.line});
      asides.set_off();
      continue;
    }
    if (!asides.admits(record, extent, static_cast<Row>(table.rows))) continue;
    if (extent > width || record.cells.size() < heading.usual_width) {
      if (extent > width || reader.hides_empty_cells()) refuse_width(record, extent, width);
      short_lines.push_back(record.line);
    }
    for (std::size_t at = 0; at < width; ++at) {
      table.columns[at].cells.add(at < extent ? record.cells[at] : "");
    }
    table.lines.push_back(record.line);
    reader.finish_row(table, options);
  }
  check_table_size(table.rows, width);
  asides.finish(table);
  if (table.rows == 0) {
    refuse(code::bad_data, {"The table has a header but no rows."},
           {"If that line is a row, set header to false."}, {"options.header"});
  }

  empty.note(table.notes, join({"Left out ", counted(empty.count(), "empty row"), ": "}));
  repeated.note(table.notes, "Left out the repeated header at ");
  Mentions short_rows;
  for (const std::uint32_t line : short_lines) {
    if (std::ranges::binary_search(table.lines, line)) short_rows.add({"line ", line});
  }
  short_rows.note(table.notes, "Some rows are short, so their last cells count as missing: ");
  return table;
}

}  // namespace netling
