#include "data/reading/asides.h"

#include <algorithm>

#include "data/reading/totals.h"

namespace netling {
namespace {

/// `Source: …` and its like, which no cell of data starts with.
bool has_footnote_word(std::string_view cell) {
  const std::size_t colon = cell.substr(0, 24).find(':');
  if (colon == std::string_view::npos) return false;
  const std::string label = folded(trimmed(cell.substr(0, colon)));
  return is_one_of(label.substr(label.rfind(' ') + 1),  // npos + 1 is 0
                   "source sources note notes footnote footnotes quelle fuente fonte bron");
}

/// `(12 rows)`, `12 rows selected.` or `[12 rows x 3 columns]`, as databases and pandas write.
bool counts_rows(std::string_view cell) {
  if (cell.starts_with('(') || cell.starts_with('[')) cell.remove_prefix(1);
  const std::size_t end = cell.find_first_not_of("0123456789");
  return end > 0 && end != std::string_view::npos && cell.substr(end).starts_with(" row");
}

bool is_sentence(std::string_view cell) { return std::ranges::count(cell, ' ') >= 2; }

void remove_rows(Table& table, const std::vector<std::uint8_t>& dropped) {
  const auto first = static_cast<std::size_t>(std::ranges::find(dropped, 1) - dropped.begin());
  for (Column& column : table.columns) {
    Cells later;
    for (std::size_t row = first; row < table.rows; ++row) {
      if (dropped[row] == 0) later.add(column.cells[row]);
    }
    while (column.cells.size() > first) column.cells.remove_last();
    for (std::size_t row = 0; row < later.size(); ++row) column.cells.add(later[row]);
  }
  table.rows = first;
  for (std::size_t row = first; row < dropped.size(); ++row) {
    if (dropped[row] == 0) table.lines[table.rows++] = table.lines[row];
  }
  table.lines.resize(table.rows);
}

}  // namespace

bool starts_footnote(std::string_view cell) {
  const bool has_sign =
      cell.find_first_of("#*([") == 0 || cell.starts_with("©") || cell.starts_with("†");
  return counts_rows(cell) || has_footnote_word(cell) ||
         (has_sign && !is_missing(cell) && !is_value(cell));
}

bool Asides::has_values(const Record& record, std::size_t extent) const {
  for (const std::size_t at : heading_->value_columns) {
    if (at >= extent) break;
    const std::string_view cell = record.cells[at];
    // A short cell with a digit at each end is not worth reading twice.
    const bool is_plain =
        !cell.empty() && cell.size() < 20 && is_digit(cell[0]) && is_digit(cell.back());
    if (is_plain || is_value(cell)) return true;
  }
  return false;
}

bool Asides::is_remark(const Record& record, std::size_t extent) const {
  const std::string_view first = record.cells[0];
  const bool is_line = record.cells.size() == 1;
  // Between spaces, the count of rows is several cells.
  if (counts_rows(is_line ? std::string(first) : join({first, " ", record.cells[1]}))) return true;
  if (is_missing(first) || is_value(first)) return false;
  if (has_footnote_word(first) || (is_line && starts_footnote(first))) return true;
  const std::size_t width = heading_->names.size();
  if (is_scored_) {
    return first == "#" || first.starts_with("# ") || (is_line && width > 2 && is_sentence(first));
  }
  if (first.starts_with('#') || (is_line && width > 2)) return true;
  if (heading_->value_columns.empty() || has_values(record, extent)) return false;
  // A row that is too long has its values elsewhere, and must not pass for prose with commas.
  const bool is_prose = starts_footnote(first) || (extent > width && is_sentence(first));
  return is_set_off_ || (is_prose && std::ranges::none_of(record.cells, is_value));
}

bool Asides::admits(const Record& record, std::size_t extent, Row row) {
  const std::size_t width = heading_->names.size();
  const bool fits = extent <= width && record.cells.size() >= heading_->usual_width;
  const bool is_wordy = !has_values(record, extent);
  const bool knows_values = !heading_->value_columns.empty();
  if (fits && (is_scored_ || !is_wordy || (!knows_values && extent > 1))) {
    is_set_off_ = false;
    return true;
  }

  const std::string_view first = record.cells[0];
  if (fits ? (extent == 1 && counts_rows(first)) || (knows_values && has_footnote_word(first))
           : is_remark(record, extent)) {
    remarks_.add({in_quotes(first), " (line ", record.line, ")"});
    is_set_off_ = true;
    return false;
  }
  const bool is_spread = knows_values && extent > 2 &&
                         std::ranges::count(record.cells, first) == std::ptrdiff_t(extent);
  const bool is_lone = (extent == 1 || is_spread) && !is_missing(first) && !is_value(first);
  if (is_wordy && !is_scored_ && (is_lone || (knows_values && is_set_off_))) {
    wordy_.push_back({row, is_lone, !fits, is_set_off_});
  }
  is_set_off_ = is_set_off_ && is_wordy && knows_values;
  return true;
}

bool Asides::is_title(const Wordy& one, const Table& table, bool is_last, FirstColumn first) const {
  const std::string_view text = table.columns[0].cells[one.row];
  const std::size_t width = heading_->usual_width;
  const bool is_footnote = is_last && starts_footnote(text);
  if (heading_->value_columns.empty()) return width > 1 && (one.is_set_off || is_footnote);
  const bool is_prose = (is_sentence(text) && !first.has_sentences) || text.ends_with(':');
  if (width == 1) return is_footnote || (is_last && is_prose);
  const bool precedes_gap = !is_last && table.lines[one.row + 1] > table.lines[one.row] + 1;
  if (one.is_set_off || is_footnote || precedes_gap) return true;
  const bool holds_values = heading_->value_columns[0] == 0;
  // A name may be a row without data. But a table of sections has a title above the first as well.
  const bool has_sections = wordy_[0].row == 0 && wordy_.size() > 1;
  if (width == 2) return (is_prose && (is_last || holds_values)) || (has_sections && one.is_short);
  return is_prose || holds_values || first.has_categories || has_sections;
}

void Asides::find_titles(const Table& table, std::vector<std::uint8_t>& dropped) {
  // Where many rows are like this, or a text comes again in a fuller row, it is data.
  if (wordy_.empty() || (table.rows > 12 && 3 * wordy_.size() > table.rows)) return;
  const Cells& cells = table.columns[0].cells;
  Dictionary in_rows;
  FirstColumn first;
  auto next = wordy_.begin();
  for (Row row = 0; row < table.rows; ++row) {
    if (next != wordy_.end() && next->row == row) {
      ++next;
    } else {
      in_rows.add(cells[row]);
      first.has_sentences = first.has_sentences || is_sentence(cells[row]);
    }
  }
  first.has_categories = 2 * in_rows.size() <= table.rows - wordy_.size();

  std::size_t footer = table.rows;
  for (auto one = wordy_.rbegin(); one != wordy_.rend() && one->row + 1 == footer; ++one) --footer;
  for (const Wordy& one : wordy_) {
    const std::string_view text = cells[one.row];
    const bool is_last = one.row >= footer;
    if (!text.empty() && in_rows.find(text) >= 0) continue;
    if (one.is_lone ? is_title(one, table, is_last, first) : is_last && table.columns.size() > 1) {
      dropped[one.row] = 1;
      remarks_.add({in_quotes(text), " (line ", table.lines[one.row], ")"});
    }
  }
}

void Asides::finish(Table& table) {
  if (!is_scored_) {
    std::vector<std::uint8_t> dropped(table.rows);
    find_titles(table, dropped);
    find_totals(table, heading_->value_columns, dropped);
    remove_rows(table, dropped);
  }
  remarks_.note(table.notes, "Left out what is not a row of the table: ");
}

}  // namespace netling
