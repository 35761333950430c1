#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/reading/records.h"

namespace netling {

/// What stands above a table's rows.
struct Heading {
  std::size_t records = 0;  ///< How many records come before the first row.
  bool has_header = false;
  std::vector<std::string> names;  ///< One for each column; empty where the header gives none.
  std::vector<Cells> lines;     ///< The titles and the header, which may come again further down.
  std::size_t usual_width = 0;  ///< Cells that a whole row has.
  std::vector<std::size_t> value_columns;  ///< Those that hold mostly numbers or dates.
};

/// How many cells a record has, the empty ones at its end aside.
std::size_t extent_of(const Record& record);

/// True for a line such as `----+----`, which databases and Markdown draw below a header.
bool is_ruled_line(const Record& record);

/// The commonest of `counts`, and the largest of those that tie.
std::size_t commonest_count(std::span<const std::size_t> counts);

/// True for a cell that reads as a number or a date.
bool is_value(std::string_view cell);

/// Judges from the first records which are titles, and which are the header's rows.
Heading find_heading(RecordReader& reader, const ReadOptions& options, Notes& notes);

}  // namespace netling
