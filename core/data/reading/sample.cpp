#include "data/reading/sample.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/reading/asides.h"
#include "data/reading/dates.h"
#include "data/reading/numbers.h"

namespace netling {
namespace {

bool is_word(std::string_view cell) { return !is_missing(cell) && !is_value(cell); }

/// A year or a date as a number that grows with time, and otherwise NaN.
double period_in(std::string_view cell) {
  const double year = plain_number(cell);
  if (year >= 1750 && year <= 2100 && year == std::trunc(year)) return year;
  return read_number(cell).is_number() ? no_number : read_date(cell).value(DateOrder::unknown);
}

/// A title that was merged across the table has one text in all its cells.
bool is_one_text(const SampledRecord& record) {
  for (std::size_t at = 1; at < record.cells.size(); ++at) {
    if (record.cells[at] != record.cells[0]) return false;
  }
  return true;
}

/// How many of the first `width` columns, after the first, have no name or an earlier one's.
std::size_t count_unnamed(const SampledRecord& record, std::size_t width) {
  Dictionary names;
  names.add("");
  for (std::size_t at = 0; at < width; ++at) names.add(record.cell(at));
  return width - (names.size() - 1) - (record.cell(0).empty() ? 1 : 0);
}

}  // namespace

Sample::Sample(RecordReader& reader) {
  constexpr std::size_t most_records = 300;
  constexpr std::size_t most_cells = 200'000;
  std::size_t cells = 0;
  Record record;
  for (std::size_t index = 0; count() < most_records && cells < most_cells && reader.next(record);
       ++index) {
    const std::size_t used = extent_of(record);
    if (used == 0 || is_ruled_line(record)) continue;
    SampledRecord& kept = records_.emplace_back();
    kept.size = record.cells.size();
    kept.index = index;
    kept.line = record.line;
    for (std::size_t at = 0; at < used; ++at) {
      kept.cells.add(record.cells[at]);
      if (!record.cells[at].empty()) ++kept.filled;
    }
    cells += used;
  }
  if (records_.empty()) refuse(code::bad_data, {"The file is empty: it has no rows."});
  measure_rows();
}

void Sample::measure_rows() {
  // A footer must not outvote the rows of a short table. It has no values, where rows have some.
  const auto has_value = [](const SampledRecord& record) {
    for (std::size_t at = 0; at < record.cells.size(); ++at) {
      if (is_value(record.cells[at])) return !starts_footnote(record.cells[0]);
    }
    return false;
  };
  std::size_t end = count();
  while (end > 0 && !has_value(records_[end - 1])) --end;
  if (end < 2 || !has_value(records_[end - 2]) || count() - end > 20) end = count();
  // The later half is taken to be rows, however long the titles are.
  rows_ = std::span(records_).first(end).subspan(end / 2);

  std::vector<std::size_t> extents;
  std::vector<std::size_t> sizes;
  for (const SampledRecord& record : rows_) {
    if (record.filled == 1 && !extents.empty() && extents.back() > 2) continue;
    extents.push_back(record.cells.size());
    sizes.push_back(record.size);
  }
  extent = commonest_count(extents);
  size = commonest_count(sizes);
  for (std::size_t at = 0; at < extent; ++at) {
    int balance = 0;
    for (const SampledRecord& record : rows_) {
      if (!is_missing(record.cell(at))) balance += is_value(record.cell(at)) ? 1 : -1;
    }
    if (balance > 0) value_columns.push_back(at);
  }
}

std::size_t Sample::skip_titles() const {
  std::size_t full = 0;
  while (full + 1 < count() && !is_full(full) && !has_level_below(full)) ++full;
  if (has_level_below(full)) return full;
  // A title can be as wide as the table. Then the header is the next record, unless that one
  // gives the columns' units right below their names.
  if (full + 2 < count() && is_full(full + 1) && names_values(full + 1)) {
    const SampledRecord& upper = records_[full];
    const bool is_title =
        is_one_text(upper) && (extent > 1 || std::ranges::count(upper.cell(0), ' ') > 1);
    if (!names_values(full) || is_title || upper.filled + 1 < records_[full + 1].filled ||
        records_[full + 1].index > upper.index + 1) {
      ++full;
    }
  }
  if (names_values(full)) return full;

  // With no clear header below them, only remarks and far shorter lines of words are titles.
  std::size_t first = 0;
  while (first < full) {
    const SampledRecord& record = records_[first];
    const bool is_short = 2 * record.filled <= extent && !is_value(record.cell(0));
    if (!is_short && !is_remark(first)) break;
    ++first;
  }
  return first;
}

bool Sample::is_header(std::size_t index) const {
  const SampledRecord& record = records_[index];
  std::size_t words = 0;
  std::size_t values = 0;
  for (const std::size_t at : value_columns) {
    if (!is_missing(record.cell(at))) ++(is_value(record.cell(at)) ? values : words);
  }
  if (words > values || names_periods(index) || counts_up(index) || has_level_below(index)) {
    return true;
  }
  // A row's categories come again in their columns, and names do not.
  std::size_t recurring = 0;
  std::size_t texts = 0;
  for (std::size_t at = 0; at < record.cells.size(); ++at) {
    if (!is_word(record.cell(at))) continue;
    ++texts;
    if (recurs(index, at)) ++recurring;
  }
  if (values > 0) return words > 0 && recurring == 0;
  return 2 * recurring < texts;
}

bool Sample::has_level_below(std::size_t index) const {
  if (!is_adjacent(index + 1) || index + 2 >= count()) return false;
  const SampledRecord& upper = records_[index];
  const SampledRecord& lower = records_[index + 1];
  const std::size_t width = std::max(upper.cells.size(), lower.cells.size());
  if (width < extent || is_one_text(upper) || is_remark(index)) return false;
  if (!names_values(index) && !names_periods(index)) {
    for (std::size_t at = 0; at < upper.cells.size(); ++at) {
      if (is_value(upper.cells[at])) return false;
    }
  }
  // SurveyMonkey puts `Response` below each question that has one answer.
  for (std::size_t at = 0; at < lower.cells.size(); ++at) {
    const bool is_response =
        lower.cells[at] == "Response" || lower.cells[at] == "Open-Ended Response";
    if (is_response && !upper.cell(at).empty() && !recurs(index + 1, at) &&
        (lower.cell(0).empty() ||
         (upper.filled < width && upper.filled > 1 && count_unnamed(lower, width) > 0))) {
      return true;
    }
  }
  if (names_values(index) && upper.cells.size() == extent && words_over_values(index + 1) > 0 &&
      lower.filled + 1 >= extent && names_index(index + 2)) {
    return true;
  }

  // Each column that the upper row does not name must get a name from the lower one.
  Dictionary names;
  bool repeats = false;
  bool has_gaps = false;
  for (std::size_t at = 0; at < width; ++at) {
    const std::string_view name = upper.cell(at);
    const bool is_again = !name.empty() && names.find(name) >= 0;
    const bool is_gap = name.empty() && at > 0;
    names.add(name);
    if (lower.cell(at).empty() && is_again) return false;
    repeats = repeats || is_again;
    has_gaps = has_gaps || (is_gap && !lower.cell(at).empty());
  }
  // Words with gaps above a header that is whole are a title.
  const bool needs_upper = count_unnamed(lower, width) > 0 || lower.cell(0).empty();
  if (!repeats && !(has_gaps && needs_upper)) return false;
  if (!value_columns.empty()) {
    const auto has_value = [&](std::size_t at) { return is_value(lower.cell(at)); };
    if (names_values(index + 1)) return true;
    if (std::ranges::any_of(value_columns, has_value)) return false;
  }
  // Where all is words, the lower row stands out by having none in the first column.
  return lower.cell(0).empty() && !upper.cell(0).empty() &&
         std::ranges::none_of(rows_, [](const SampledRecord& row) { return row.cell(0).empty(); });
}

bool Sample::describes_columns(std::size_t index) const {
  if (index + 1 >= count()) return false;
  const SampledRecord& record = records_[index];
  if (asks_questions(index)) return true;
  const std::size_t units = words_over_values(index);
  // One word could be a row's stray, unless it is as short as a unit or in brackets.
  const auto has_unit = [&](std::size_t at) {
    const std::string_view cell = record.cell(at);
    return !is_missing(cell) && (cell.size() <= 5 || cell.ends_with(')') || cell.ends_with(']'));
  };
  if (units == 0 || (units == 1 && std::ranges::none_of(value_columns, has_unit))) return false;
  // Words in the other columns too could make it a row with strays, unless they never come again.
  for (std::size_t at = 0; at < record.cells.size() && units < record.filled; ++at) {
    if (std::ranges::binary_search(value_columns, at) || record.cell(at).empty()) continue;
    if (units < 2 || recurs(index, at)) return false;
  }
  return true;
}

/// True for a survey's questions below their short names: words throughout, which never come again
/// in columns whose answers do.
bool Sample::asks_questions(std::size_t index) const {
  const SampledRecord& record = records_[index];
  std::size_t out_of_place = 0;
  bool asks = false;
  for (std::size_t at = 0; at < std::max(extent, record.cells.size()); ++at) {
    if (!is_word(record.cell(at)) || recurs(index, at)) return false;
    Dictionary answers;
    for (const SampledRecord& row : rows_) answers.add(row.cell(at));
    const bool holds_values = std::ranges::binary_search(value_columns, at);
    if (holds_values || 2 * answers.size() <= rows_.size()) ++out_of_place;
    asks = asks || holds_values || record.cell(at).ends_with('?');
  }
  return asks && out_of_place > 1;
}

bool Sample::is_from_qualtrics(std::size_t index) const {
  const auto has_ids = [&](std::size_t at) {
    const std::string_view cell = at < count() ? records_[at].cell(0) : "";
    return cell.starts_with('{') && cell.find("ImportId") != std::string_view::npos;
  };
  return has_ids(index) || has_ids(index + 1);
}

bool Sample::names_index(std::size_t index) const {
  if (index + 1 >= count()) return false;
  const SampledRecord& record = records_[index];
  for (std::size_t at = 0; at < record.cells.size(); ++at) {
    if (!is_word(record.cells[at]) || recurs(index, at)) return false;
  }
  // Where more records are like it, it is the title of a section or a row without data.
  const auto is_alike = [&](const SampledRecord& other) {
    return other.cells.size() <= record.cells.size();
  };
  return record.cells.size() < extent && record.size >= extent &&
         std::ranges::none_of(std::span(records_).subspan(index + 1), is_alike);
}

bool Sample::has_row_names(std::size_t index) const {
  Dictionary names;
  for (std::size_t row = index + 1; row < count(); ++row) names.add(records_[row].cell(0));
  return names.size() == count() - index - 1;
}

std::size_t Sample::words_over_values(std::size_t index) const {
  std::size_t words = 0;
  for (const std::size_t at : value_columns) {
    const std::string_view cell = records_[index].cell(at);
    if (is_value(cell)) return 0;
    if (!is_missing(cell)) ++words;
  }
  return words;
}

/// `# made by …`, but not the first name of the header `#,name`.
bool Sample::is_remark(std::size_t index) const {
  const SampledRecord& record = records_[index];
  return record.cell(0).starts_with('#') &&
         (record.cells.size() != extent ||
          (record.cell(0).starts_with("# ") && records_[index + 1].cell(0).starts_with('#')));
}

bool Sample::is_full(std::size_t index) const {
  return records_[index].cells.size() >= extent && !is_remark(index);
}

/// True when the record has a name, and no value, above every column of values that it fills.
bool Sample::names_values(std::size_t index) const {
  return words_over_values(index) > 0 || names_periods(index);
}

/// True when the record's only values are years or dates, and the rows have other things there.
bool Sample::names_periods(std::size_t index) const {
  const SampledRecord& record = records_[index];
  std::size_t periods = 0;
  std::size_t rises = 0;
  std::size_t below = 0;
  std::size_t alike_below = 0;
  std::size_t near_below = 0;
  bool are_years = false;
  double last = no_number;
  for (std::size_t at = 0; at < record.cells.size(); ++at) {
    if (!is_value(record.cells[at])) continue;
    const double period = period_in(record.cells[at]);
    if (std::isnan(period)) return false;
    are_years = read_number(record.cells[at]).is_number();
    ++periods;
    if (period > last) ++rises;
    last = period;
    for (const SampledRecord& row : rows_) {
      if (row.index <= record.index || !is_value(row.cell(at))) continue;
      const double number = read_number(row.cell(at)).value('.');
      ++below;
      if (!std::isnan(period_in(row.cell(at)))) ++alike_below;
      if (number > period / 3 && number < period * 3) ++near_below;
    }
  }
  if (2 * alike_below >= below) return false;
  // Years might be a row's numbers, unless they are in order or nothing below is of their size.
  const bool is_ordered =
      periods > 1 && (rises == 0 || 2 * rises >= periods) && (periods > 2 || rises == 1);
  return !are_years || is_ordered || (near_below == 0 && (periods > 1 || is_word(record.cell(0))));
}

/// True for the names that pandas gives (0, 1, 2, …), and for a scale such as wavelengths.
bool Sample::counts_up(std::size_t index) const {
  // In a small table, or one of running numbers, 0, 1, 2 may well be a row.
  if (index + 10 >= count()) return false;
  const auto run_in = [](const SampledRecord& record) {
    std::vector<double> run;
    for (std::size_t at = 0; at < record.cells.size(); ++at) {
      const double number = plain_number(record.cells[at]);
      if (std::isnan(number)) continue;
      if (run.size() > 1 && std::abs(number - run.back() - (run[1] - run[0])) > 1e-6) {
        return std::vector<double>();
      }
      run.push_back(number);
    }
    return run;
  };
  const std::vector<double> run = run_in(records_[index]);
  if (run.size() < 3 || run[0] == run[1] || run_in(records_[index + 1]).size() == run.size()) {
    return false;
  }
  const auto has_fraction = [&](const SampledRecord& row) {
    return plain_number(row.cell(extent - 1)) > std::floor(plain_number(row.cell(extent - 1)));
  };
  const bool stands_out = run[0] == std::floor(run[0]) && run[1] == std::floor(run[1]) &&
                          4 * std::ranges::count_if(rows_, has_fraction) > 3 * std::ssize(rows_);
  return run.size() >= 8 || (run[0] == 0 && run[1] == 1) || stands_out;
}

/// True when the cell comes again in its column, other than in a repeat of its whole record.
bool Sample::recurs(std::size_t index, std::size_t at) const {
  const SampledRecord& record = records_[index];
  return std::ranges::any_of(
      std::span(records_).subspan(index + 1), [&](const SampledRecord& later) {
        return later.cell(at) == record.cell(at) &&
               (record.cells.size() == 1 || later.cells.bytes() != record.cells.bytes() ||
                later.cell(at == 0 ? 1 : 0) != record.cell(at == 0 ? 1 : 0));
      });
}

/// True when no blank line comes before the record.
bool Sample::is_adjacent(std::size_t index) const {
  return index < count() && records_[index].index == records_[index - 1].index + 1;
}

}  // namespace netling
