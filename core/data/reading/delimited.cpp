#include "data/reading/delimited.h"

#include <algorithm>

#include "common/error.h"
#include "common/limits.h"
#include "data/reading/heading.h"

namespace netling {
namespace {

constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// Where the list of numbers at `start` ends, which needs no quotes around its commas. It is
/// `start` for any other text.
std::size_t after_list(std::string_view text, std::size_t start) {
  constexpr int deepest = 4;
  int depth = 0;
  for (std::size_t at = start; at < text.size() && depth <= deepest; ++at) {
    if (text[at] == '[') {
      ++depth;
    } else if (text[at] == ']') {
      if (--depth == 0) return at;
    } else if (!is_digit(text[at]) &&
               std::string_view(" ,.-+eE").find(text[at]) == std::string_view::npos) {
      break;
    }
  }
  return start;
}

}  // namespace

[[gnu::noinline]] std::size_t count_row_starts(std::string_view text, char separator,
                                               bool& quoted) {
  const char gap = separator == ' ' ? '\n' : separator;
  const auto starts_line = [&](std::size_t at) {
    const char letter = text[at];
    return is_line_end(text[at - 1]) && !is_line_end(letter) && letter != gap;
  };
  std::size_t rows = 0;
  if (!quoted && text.find('"') == std::string_view::npos) {  // this loop is vectorised
    for (std::size_t at = 1; at < text.size(); ++at) rows += starts_line(at) ? 1 : 0;
    return rows;
  }
  bool inside = quoted;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at - 1] <= '\r' && !inside && starts_line(at)) ++rows;
    inside = inside != (text[at] == '"');
  }
  quoted = inside;
  return rows;
}

void DelimitedReader::rewind() {
  at_ = 0;
  line_ = 0;
  last_width_ = 0;
  quoted_cells = 0;
  stray_quotes = {};
}

double DelimitedReader::share() const {
  return static_cast<double>(at_) / static_cast<double>(text_.size());
}

bool DelimitedReader::hides_empty_cells() const {
  return dialect_.separator == ' ' && dialect_.column_starts.empty();
}

std::size_t DelimitedReader::rows_left(std::size_t most) const {
  std::size_t rows = 0;
  bool quoted = false;
  for (std::size_t at = at_; at < text_.size() && rows <= most; at += stretch_bytes) {
    rows += count_row_starts(text_.substr(at - 1, stretch_bytes + 1), dialect_.separator, quoted);
  }
  return rows;
}

bool DelimitedReader::ends_cell(char letter) const {
  return letter == dialect_.separator || is_line_end(letter) ||
         (letter == '\t' && dialect_.separator == ' ');
}

std::size_t DelimitedReader::after_spaces(std::size_t at) const {
  while (at < text_.size() &&
         (text_[at] == ' ' || (text_[at] == '\t' && dialect_.separator != '\t'))) {
    ++at;
  }
  return at;
}

/// Whether the quote at at_ only happens to start a cell, as in `"Best of`. Then the lines up to
/// `close`, the next quote or the text's end, are each a whole row without it.
bool DelimitedReader::is_stray_quote(const Record& record, std::size_t close) const {
  constexpr int most_lines = 8;
  std::vector<std::uint8_t> first_values;
  bool shares_values = true;
  int lines = 0;
  Record row;
  for (std::size_t start = at_; start <= close && start < text_.size() && lines < most_lines;) {
    const std::size_t end = std::min(text_.find_first_of("\r\n", start), text_.size());
    // The first line is read from after the quote, and has the record's cells before it.
    const std::size_t from = lines == 0 ? at_ + 1 : start;
    DelimitedReader line(text_.substr(from, end - from), dialect_);
    line.is_one_line_ = true;
    start = end + 1;
    if (!line.next(row) && lines > 0) continue;
    if (lines == 0) row.cells.insert(row.cells.begin(), record.cells.begin(), record.cells.end());
    if (lines == 0 && (from == end || row.cells.empty())) row.cells.emplace_back();
    const std::size_t width = lines > 0 ? first_values.size() : last_width_;
    if (width > 0 && row.cells.size() != width) return false;
    bool shares = lines == 0;
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      if (lines == 0) first_values.push_back(is_value(row.cells[at]) ? 1 : 0);
      shares = shares || (first_values[at] != 0 && is_value(row.cells[at]));
    }
    shares_values = shares_values && shares;
    ++lines;
  }
  if (close == text_.size())
    return lines > 1 || dialect_.separator == '\t' || stray_quotes.count() > 0;
  if (first_values.size() < 2) return false;
  // Lines of prose have commas by chance, and a program that quotes one cell quotes all it must.
  return shares_values ||
         (last_width_ > 0 && (dialect_.separator == '\t' || (quoted_cells == 0 && lines > 2)));
}

/// Takes the cell whose opening quote is at at_. Returns false, having taken nothing, when more
/// follows the closing quote, as in `"Big" Jim`, or the quote is a stray one. Then it is part of
/// the text.
bool DelimitedReader::take_quoted(Record& record) {
  std::uint32_t breaks = 0;
  bool escaped = false;
  std::size_t close = at_ + 1;
  for (; close < text_.size(); ++close) {
    const char letter = text_[close];
    if (letter == '"') {
      if (close + 1 == text_.size() || text_[close + 1] != '"') break;
      escaped = true;
      ++close;
    } else if (letter == '\r' || (letter == '\n' && text_[close - 1] != '\r')) {
      ++breaks;
    }
  }
  const std::size_t end = dialect_.separator == ' ' ? close + 1 : after_spaces(close + 1);
  if (end < text_.size() && !ends_cell(text_[end])) return false;
  const bool closes = close < text_.size();
  if (breaks == 0 && closes) {
    ++quoted_cells;
  } else if (is_one_line_ || is_stray_quote(record, close)) {
    stray_quotes.add({"line ", line_});
    return false;
  } else if (!closes) {
    refuse(code::bad_data, {"The quote that opens a cell on line ", line_,
                            " never closes. The file may be cut short."});
  }
  if (escaped) escaped_.push_back(record.cells.size());
  record.cells.push_back(trimmed(text_.substr(at_ + 1, close - at_ - 1)));
  line_ += breaks;
  at_ = end;
  return true;
}

void DelimitedReader::cut_separated(Record& record) {
  const bool spaced = dialect_.separator == ' ' && !dialect_.single_spaces;
  const char separator = dialect_.separator;
  const char* text = text_.data();
  const std::size_t size = text_.size();
  escaped_.clear();
  while (true) {
    if (at_ < size && text[at_] <= ' ' && !dialect_.single_spaces) at_ = after_spaces(at_);
    if (spaced && (at_ == size || is_line_end(text[at_]))) break;
    if (at_ == size || text[at_] != '"' || !take_quoted(record)) {
      // Only the separator and control characters can end a cell.
      std::size_t end = at_ < size && text[at_] == '[' ? after_list(text_, at_) : at_;
      while (end < size && text[end] != separator && (text[end] >= ' ' || !ends_cell(text[end])))
        ++end;
      record.cells.push_back(trimmed({text + at_, end - at_}));
      at_ = end;
    }
    if (at_ == size || is_line_end(text[at_])) break;
    if (record.cells.size() > limits::columns) check_table_size(0, record.cells.size());
    ++at_;
  }

  // Reserving first keeps the views of earlier cells valid.
  std::size_t bytes = 0;
  for (const std::size_t index : escaped_) bytes += record.cells[index].size();
  unescaped_.clear();
  unescaped_.reserve(bytes);
  for (const std::size_t index : escaped_) {
    const std::string_view cell = record.cells[index];
    const std::size_t start = unescaped_.size();
    for (std::size_t at = 0; at < cell.size(); at += cell[at] == '"' ? 2 : 1)
      unescaped_ += cell[at];
    record.cells[index] = std::string_view(unescaped_).substr(start);
  }
}

void DelimitedReader::cut_aligned(Record& record) {
  const auto& starts = dialect_.column_starts;
  const std::size_t line_start = at_;
  std::size_t start = at_;
  const auto cut = [&] {
    std::string_view cell = trimmed(text_.substr(start, at_ - start));
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    record.cells.push_back(cell);
    start = at_;
  };
  bool crosses_columns = false;
  for (std::size_t character = 0; at_ < text_.size() && !is_line_end(text_[at_]); ++at_) {
    if (is_continuation(text_[at_])) continue;
    if (record.cells.size() < starts.size() && character == starts[record.cells.size()]) {
      crosses_columns = crosses_columns || text_[at_ - 1] != ' ';
      cut();
    }
    ++character;
  }
  if (crosses_columns) {  // as only a title does
    record.cells.clear();
    start = line_start;
  }
  cut();
  if (!crosses_columns && extent_of(record) > 0) record.cells.resize(starts.size() + 1);
}

bool DelimitedReader::next(Record& record) {
  if (at_ == text_.size()) return false;
  record.cells.clear();
  record.line = ++line_;
  if (dialect_.column_starts.empty()) {
    cut_separated(record);
  } else {
    cut_aligned(record);
  }
  if (record.cells.size() > 1) last_width_ = record.cells.size();
  // Text mode on Windows turns a program's \r\n into \r\r\n.
  if (text_.substr(at_).starts_with("\r\r\n")) ++at_;
  if (at_ < text_.size()) at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
  return true;
}

}  // namespace netling
