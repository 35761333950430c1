#include "data/reading/dialect.h"

#include <algorithm>
#include <tuple>

#include "common/error.h"
#include "data/reading/asides.h"
#include "data/reading/dates.h"
#include "data/reading/heading.h"

namespace netling {
namespace {

/// The start of `text`: some whole lines, or as much of them as is quick to read.
std::string_view first_lines(std::string_view text) {
  constexpr std::size_t usual_bytes = 32'768;
  constexpr std::size_t most_bytes = 2'000'000;
  text = text.substr(0, most_bytes);
  std::size_t end = 0;
  for (int lines = 0; end < text.size() && (lines < 12 || end < usual_bytes); ++lines) {
    end = std::min(text.find_first_of("\r\n", end), text.size() - 1) + 1;
  }
  return text.substr(0, end);
}

/// Takes the first line off `text`, without the spaces at its end.
std::string_view take_line(std::string_view& text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line.substr(0, line.find_last_not_of(' ') + 1);  // npos + 1 is 0
}

/// A title is written with single spaces, and is clearly shorter than the lines below it or set
/// off from them.
void skip_aligned_titles(std::string_view& text) {
  for (int titles = 0; titles < 20; ++titles) {
    std::string_view rest = text;
    const std::string_view line = take_line(rest);
    if (line.find("  ") != std::string_view::npos) return;
    const bool set_off = rest.starts_with("\n\r") || rest.starts_with("\n\n") ||
                         (rest.starts_with('\n') && text[text.size() - rest.size() - 1] == '\n');
    std::string_view below = rest;
    std::size_t longest = 0;
    for (int lines = 0; lines < 40; ++lines) longest = std::max(longest, take_line(below).size());
    if (!set_off && 5 * line.size() >= 4 * longest) return;
    text = rest;
  }
}

/// Which character positions have anything but a space.
struct UsedPositions {
  std::vector<std::uint32_t> by_rows;  ///< In how many lines after the first.
  std::vector<std::uint8_t> by_header;
  std::uint32_t rows = 0;
};

/// Empty when the text cannot be aligned.
UsedPositions used_positions(std::string_view text) {
  constexpr std::size_t widest = 1'000'000;
  UsedPositions used;
  skip_aligned_titles(text);
  for (bool is_header = true; !text.empty(); is_header = false) {
    const std::string_view line = take_line(text);
    if (line.size() > widest) return {};
    if (!line.empty() && !is_header) ++used.rows;
    used.by_rows.resize(std::max(used.by_rows.size(), line.size()));
    used.by_header.resize(used.by_rows.size());
    std::size_t position = 0;
    for (const char byte : line) {
      if (byte == '\t') return {};
      if (is_continuation(byte)) continue;
      if (byte != ' ' && is_header) used.by_header[position] = 1;
      if (byte != ' ' && !is_header) ++used.by_rows[position];
      ++position;
    }
  }
  return used;
}

/// Columns of aligned text lie between the positions that are blank in every line.
std::vector<std::size_t> aligned_starts(std::string_view text) {
  const UsedPositions used = used_positions(text);
  const std::size_t width = used.by_rows.size();
  const auto is_used = [&](std::size_t at) {
    return at < width && used.by_rows[at] + used.by_header[at] > 0;
  };
  std::vector<std::size_t> starts;
  bool is_first = true;
  bool joins_next = false;
  bool near_last = false;
  for (std::size_t at = 0; at < width; ++at) {
    if (!is_used(at)) continue;
    const std::size_t start = at;
    bool named = false;
    std::uint32_t rows = 0;
    for (; is_used(at); ++at) {
      named = named || used.by_header[at] != 0;
      rows = std::max(rows, used.by_rows[at]);
    }
    // One space parts the words of a name (`fixed acidity`) or of a value (a date and its time).
    // Such a word has nothing below it, or nothing above it. Row numbers have nothing above them
    // either, but they come first and every row has one.
    const bool is_word = rows == 0 || (!named && (!is_first || rows < used.rows));
    const bool near_next = is_word && is_used(at + 1);
    if (!is_first && !joins_next) {
      starts.push_back(start);
      near_last = is_word && is_used(start - 2);
    }
    // Words join the column that follows them closely, and failing that the one before them.
    if (is_word && !near_next && near_last) starts.pop_back();
    near_last = near_last && near_next;
    joins_next = near_next;
    is_first = false;
  }
  return starts;
}

/// How well a dialect cuts a text.
struct DialectFit {
  std::size_t width = 0;  ///< Of most records.
  /// One for each record of that width and one for each number or date in it, or 0 when too few
  /// records have that width.
  std::size_t score = 0;
  /// A record of names has that width, and the rows that follow it do.
  bool has_header = false;
  std::size_t quoted_cells = 0;
  bool first_fits = false;
  bool is_even = false;            ///< Every record has that width.
  bool is_ragged = false;          ///< A fifth of them have not, from the first that has.
  bool is_under_one_name = false;  ///< The first record is one cell, and the second no header.
  bool has_values = false;
  bool too_wide = false;
  // These two leave the first record aside.
  bool only_values = true;
  bool commas_in_numbers = true;  ///< Every cell that has a comma is a number.
};

/// A footer says nothing of how the rows above it are cut.
bool is_footnote(const Record& record, std::size_t last_width) {
  return record.cells.size() != last_width && last_width > 1 && starts_footnote(record.cells[0]);
}

DialectFit fit_of(std::string_view sample, const Dialect& dialect) {
  constexpr std::size_t most_records = 200;
  DialectFit fit;
  std::vector<std::size_t> widths;
  std::vector<std::size_t> values;
  DelimitedReader reader(sample, dialect);
  try {
    for (Record record; widths.size() < most_records && reader.next(record);) {
      if (extent_of(record) == 0 || is_ruled_line(record)) continue;
      if (widths.empty() ? record.cells[0].starts_with("# ") : is_footnote(record, widths.back()))
        continue;
      widths.push_back(record.cells.size());
      values.push_back(0);
      for (const std::string_view cell : record.cells) {
        if (is_value(cell)) {
          ++values.back();
        } else if (widths.size() > 1 && !is_missing(cell)) {
          fit.only_values = false;
          fit.commas_in_numbers = fit.commas_in_numbers && cell.find(',') == std::string_view::npos;
        }
      }
    }
  } catch (const Error& error) {
    // The sample may end inside quotes, or a line may have too many cells by this dialect.
    fit.too_wide = std::string_view(error.code()) == code::over_limit;
  }
  std::vector<std::size_t> several = widths;
  std::erase(several, 1);
  fit.width = commonest_count(several);
  std::size_t fitting = 0;
  std::size_t first_row = 0;
  for (std::size_t index = 0; index < widths.size(); ++index) {
    if (widths[index] != fit.width) continue;
    ++fitting;
    fit.score += 1 + values[index];
    if (!fit.has_values && values[index] > 0) first_row = index;
    fit.has_values = fit.has_values || values[index] > 0;
  }
  fit.first_fits = !widths.empty() && widths[0] == fit.width;
  fit.is_even = fitting == widths.size();
  fit.is_ragged = 5 * fitting <
                  4 * static_cast<std::size_t>(widths.end() - std::ranges::find(widths, fit.width));
  fit.is_under_one_name = widths.size() > 1 && widths[0] == 1 && (!fit.has_values || values[1] > 0);
  if (3 * fitting < widths.size()) fit.score = 0;
  fit.has_header =
      fit.score > 0 &&
      (fit.has_values ? first_row > 0 && widths[first_row - 1] == fit.width && !fit.is_ragged
                      : fit.first_fits && fit.is_even);
  fit.quoted_cells = fit.score > 0 ? reader.quoted_cells : 0;
  return fit;
}

/// The header and the quotes say what the writer meant. The cells may hold lists or prose that
/// another separator cuts into more values.
bool cuts_better(const DialectFit& one, const DialectFit& other) {
  // Without values below it, a header is no more than a first record that fits.
  const auto rank = [](const DialectFit& fit) {
    return std::tuple(fit.has_header && fit.has_values, fit.score > 0 && fit.is_even,
                      fit.quoted_cells, fit.score);
  };
  return rank(one) > rank(other);
}

}  // namespace

Dialect find_dialect(std::string_view text, char separator) {
  if (separator != 0 && separator != ' ') return {separator};
  const std::string_view sample = first_lines(text);
  // One column of values with commas or spaces in them (1,5 or 8 March 2021), below its name.
  if (separator == 0 && fit_of(sample, {}).only_values) {
    std::string_view rest = trimmed(sample);
    const std::string_view first = take_line(rest);
    if (first.find_first_of(",;|\t") == std::string_view::npos &&
        (first.find(' ') == std::string_view::npos || read_date(take_line(rest)).is_date()))
      return {};
  }
  Dialect unaligned{' '};
  DialectFit spaced = fit_of(sample, unaligned);
  if (const DialectFit single = fit_of(sample, {' ', {}, true});
      single.is_even && !spaced.is_even && single.score > spaced.score) {
    unaligned.single_spaces = true;
    spaced = single;
  }
  Dialect aligned{' '};
  if (sample.find("  ") != std::string_view::npos) aligned.column_starts = aligned_starts(sample);
  const DialectFit lined_up = aligned.column_starts.empty() ? spaced : fit_of(sample, aligned);
  const DialectFit& by_spaces = lined_up.score >= spaced.score ? lined_up : spaced;

  Dialect best;
  DialectFit by_best;
  for (const char candidate : {'\t', ';', '|', ','}) {
    if (separator != 0 || sample.find(candidate) == std::string_view::npos) continue;
    const DialectFit fit = fit_of(sample, {candidate});
    // Unless another separator fits, the reader will refuse the file for its width.
    if (fit.too_wide && by_best.score == 0) best.separator = candidate;
    // Decimal commas, in one column below its name or in columns between spaces.
    if (candidate == ',' && !fit.has_header && spaced.commas_in_numbers &&
        (!fit.first_fits || spaced.has_values)) {
      continue;
    }
    // One column of prose, below its name.
    if (fit.is_under_one_name && !fit.has_values && fit.is_ragged) continue;
    if (cuts_better(fit, by_best)) {
      by_best = fit;
      best.separator = candidate;
    }
  }
  if (spaced.too_wide && best.separator == '\n') return {' '};
  // Spaces also stand inside cells, so they must win clearly, and not by cutting names in two.
  const bool is_decided =
      (by_best.has_header && (by_best.has_values || !by_spaces.first_fits)) ||
      (by_best.is_even && by_best.score > 0 && !spaced.is_even && !by_spaces.has_header) ||
      by_best.quoted_cells > spaced.quoted_cells;
  // Below one name, or as pairs of words such as a first and a last name.
  const bool is_one_column =
      aligned.column_starts.empty() &&
      ((spaced.is_under_one_name && !spaced.has_header && !spaced.only_values) ||
       (spaced.width == 2 && !spaced.has_values && spaced.quoted_cells == 0));
  const bool plausible =
      (by_spaces.has_values || (by_spaces.first_fits && !by_spaces.is_ragged)) && !is_one_column;
  if (separator == 0 && (is_decided || !plausible || by_spaces.score <= 2 * by_best.score)) {
    return best;
  }

  if (lined_up.score >= spaced.score && !aligned.column_starts.empty()) {
    // A wide value further down can close a gap; then the columns are not aligned after all.
    Dialect whole{' ', aligned_starts(text)};
    if (whole.column_starts.size() == aligned.column_starts.size()) return whole;
  }
  return unaligned;
}

}  // namespace netling
