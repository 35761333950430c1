#include "data/reading/codes.h"

#include <algorithm>
#include <cmath>

#include "data/categories.h"
#include "data/spellings.h"

namespace netling {
namespace {

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

/// Measures, clocks and counters are padded too. Their name says so, or they run through a long
/// range: `001` to `365`, or `0005` to `2359`.
bool pads_quantities(const Column& column, const Survey& survey) {
  const std::string name = folded(column.name);
  if (is_one_of(name.substr(name.find_last_of(" _.") + 1),  // npos + 1 is 0
                "year month week day hour minute second time age score count amount")) {
    return true;
  }
  const std::size_t distinct = count_distinct(column.numbers);
  // A few values that repeat do no harm as categories.
  if (distinct <= 31 || (distinct <= 100 && 5 * distinct <= survey.values)) return false;
  double most = 0;
  bool are_times = true;
  for (const double number : column.numbers) {
    if (std::isnan(number)) continue;
    most = std::max(most, number);
    are_times = are_times && number <= 2400 && std::fmod(number, 100) < 60;
  }
  return are_times || most < 2 * static_cast<double>(distinct);
}

[[gnu::noinline]] bool is_padded_code(const Column& column, const Survey& survey) {
  std::size_t shortest = std::string_view::npos;
  std::size_t longest = 0;
  std::size_t width = 0;  // of the longest that is padded
  std::size_t others = 0;
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = column.cells[row];
    if (is_all_digits(cell)) {
      shortest = std::min(shortest, cell.size());
      longest = std::max(longest, cell.size());
      if (cell[0] == '0') width = std::max(width, cell.size());
    } else if (!std::isnan(column.numbers[row])) {
      ++others;
    }
  }
  // Beside `12.5` or `-3`, the zero of `07` is only for show.
  if (width <= 4 &&
      (others > survey.values / 50 || (width == shortest && pads_quantities(column, survey)))) {
    return false;
  }
  // A few padded cells are slips, unless they keep all to one length.
  return (shortest == longest && others == 0) || 20 * survey.padded > survey.values ||
         (width >= 3 && survey.padded >= 3 && 100 * survey.padded > survey.values);
}

/// After the point a version counts on from 9 to 10, and seldom far. A measurement has 1.05 and
/// 1.75 too, and no reason to write 1.10 beside 1.2.
bool are_versions(const Column& column) {
  bool has_ten = false;
  bool has_single = false;
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = column.cells[row];
    if (std::isnan(column.numbers[row]) || is_all_digits(cell)) continue;
    const std::size_t point = cell.find('.');
    const std::string_view minor = cell.substr(point + 1);
    if (!is_all_digits(cell.substr(0, point)) || !is_all_digits(minor) || minor.size() > 2 ||
        (minor.size() == 2 && (minor[0] == '0' || minor[0] > '3'))) {
      return false;
    }
    has_ten = has_ten || minor == "10" || minor == "20";
    has_single = has_single || (minor.size() == 1 && minor != "0");
  }
  return has_ten && has_single;
}

}  // namespace

bool holds_codes(const Column& column, const Survey& survey) {
  if (survey.all_plain) return false;
  if (20 * survey.too_long > survey.values) return true;
  return (survey.padded > 0 && is_padded_code(column, survey)) || are_versions(column);
}

Likelihood lists_choices(const Column& column) {
  constexpr double most_choices = 20;
  Dictionary lists;
  bool has_three = false;
  bool only_halves = true;
  for (Row row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = column.cells[row];
    if (is_placeholder(cell, column.convention.missing)) continue;
    // Choices are listed in their order, each once.
    double last = 0;
    int count = 0;
    for (std::size_t start = 0, end = 0; start <= cell.size(); start = end + 1, ++count) {
      end = std::min(cell.find(',', start), cell.size());
      const std::string_view item = cell.substr(start, end - start);
      const double choice = is_all_digits(item) && item[0] != '0' ? plain_number(item) : 0;
      if (choice <= last || choice > most_choices) return Likelihood::no;
      last = choice;
    }
    if (count == 1) continue;
    lists.add(cell);
    has_three = has_three || count > 2;
    only_halves = only_halves && last == 5;
  }
  if (has_three) return Likelihood::yes;
  if (only_halves) return Likelihood::no;
  return lists.size() >= 10 ? Likelihood::yes : Likelihood::maybe;
}

bool has_na_code(const Column& column, bool file_uses_na) {
  std::size_t pairs = 0;
  bool has_region = false;
  for (const Row row : column.values.rows) {
    const std::string_view cell = column.cells[row];
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    if (cell.size() == 2 && std::ranges::all_of(cell, is_capital)) ++pairs;
    has_region = has_region || is_one_of(cell, "EU EMEA APAC LATAM");
  }
  const auto is_answer = [&](Row row) { return answer_of(column.cells[row]) != Answer::none; };
  if (!has_region && (pairs < 2 || 10 * pairs < 9 * column.values.size() ||
                      std::ranges::all_of(column.values.rows, is_answer))) {
    return false;
  }
  bool has_na = false;
  bool has_blank = false;
  for (Row row = 0; row < column.cells.size(); ++row) {
    has_na = has_na || column.cells[row] == "NA";
    has_blank = has_blank || column.cells[row].empty();
  }
  return has_na && (has_region || has_blank || !file_uses_na);
}

std::vector<std::string> marks_without_na() {
  std::vector<std::string> marks(1);
  for (const char letter : spellings::missing) {
    if (letter == ' ') {
      marks.emplace_back();
    } else {
      marks.back() += letter;
    }
  }
  std::erase(marks, "NA");
  return marks;
}

}  // namespace netling
