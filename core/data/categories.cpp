#include "data/categories.h"

#include <algorithm>
#include <cmath>

#include "common/lean.h"
#include "common/limits.h"
#include "data/reading/survey.h"
#include "data/spellings.h"

namespace netling {
namespace {

/// Letters alone may be codes: `T`, `Y` and `N` can be three colours.
bool are_answers(const Distinct& exact, const Column& column) {
  bool has_word = false;
  bool has_y = false;
  bool has_t_or_f = false;
  for (const Row row : exact.rows) {
    const std::string key = category_key(column.spelling(row), false);
    if (answer_of(key) == Answer::none) return false;
    has_word = has_word || key.size() > 1;
    has_y = has_y || key == "y";
    has_t_or_f = has_t_or_f || key == "t" || key == "f";
  }
  return has_word || (has_y && !has_t_or_f);
}

constexpr int finder_steps = 4;

}  // namespace

CategoryFinder::CategoryFinder(std::span<const std::string> spellings, bool match_case,
                               bool by_number)
    : match_case_(match_case), by_number_(by_number) {
  for (std::int32_t place = 0; place < std::ssize(spellings); ++place) {
    for (int step = 0; step < finder_steps; ++step) {
      const std::string key = key_of(spellings[place], step);
      if (static_cast<std::size_t>(keys_.add(key)) == places_.size()) places_.push_back(place);
    }
  }
  // Where the spellings are a yes or a no, any way of saying either matches.
  if (match_case || spellings.empty() || spellings.size() > 2) return;
  answers_ = {answer_of(spellings.front()), answer_of(spellings.back())};
}

std::int32_t CategoryFinder::find(std::string_view text) const {
  // A spreadsheet takes the zeros from `007` and `1.10`, and never adds any.
  const double number = plain_number(text);
  const bool may_have_lost_zeros =
      !std::isnan(number) && (by_number_ || number_text(number) == without_zero_fraction(text));
  for (int step = 0; step < (may_have_lost_zeros ? finder_steps : finder_steps - 1); ++step) {
    if (const std::int32_t code = keys_.find(key_of(text, step)); code >= 0) return places_[code];
  }
  if (answers_[0] == Answer::none || answers_[1] == Answer::none) return unknown_category;
  const Answer answer = answer_of(text);
  return answer == answers_[0] ? 0 : answer == answers_[1] ? 1 : unknown_category;
}

/// The text itself, its key with its length, its key, and its number. The first two tell apart
/// what a model of version 1 did and folding does not, such as `Maße` and `Masse`.
std::string CategoryFinder::key_of(std::string_view text, int step) const {
  if (step == 0) return join({"=", text});
  if (step == finder_steps - 1) {
    // Longer numbers and exponents are more likely ids, and would collide.
    const bool is_short = text.size() <= 15 && text.find_first_of("eE") == std::string_view::npos;
    const double number = is_short ? plain_number(text) : no_number;
    return std::isnan(number) ? join({"=", text}) : "#" + number_text(number);
  }
  const auto letters = std::ssize(text) - std::ranges::count_if(text, is_continuation);
  return join({step == 1 ? letters : 0, " ", category_key(text, match_case_)});
}

Answer answer_of(std::string_view spelling) {
  const std::string key = category_key(spelling, false);
  if (is_one_of(key, spellings::yes)) return Answer::yes;
  return is_one_of(key, spellings::no) ? Answer::no : Answer::none;
}

Distinct merge_spellings(Distinct exact, const Column& column, bool match_case) {
  leave_to_full_binary();
  const bool by_answer = !match_case && are_answers(exact, column);
  Distinct merged;
  Dictionary keys;
  std::vector<std::int32_t> merged_codes(exact.size());
  std::vector<std::uint32_t> best_counts;
  for (std::size_t code = 0; code < exact.size(); ++code) {
    const Row row = exact.rows[code];
    const std::string spelling = column.spelling(row);
    const std::int32_t to = merged_codes[code] =
        keys.add(!by_answer                           ? category_key(spelling, match_case)
                 : answer_of(spelling) == Answer::yes ? "1"
                                                      : "0");
    if (keys.size() > merged.size()) {
      merged.rows.push_back(row);
      merged.counts.push_back(0);
      best_counts.push_back(0);
    }
    merged.counts[to] += exact.counts[code];
    if (exact.counts[code] > best_counts[to]) {
      best_counts[to] = exact.counts[code];
      merged.rows[to] = row;
    }
  }
  merged.codes = std::move(exact.codes);
  for (std::int32_t& code : merged.codes) {
    if (code != Distinct::missing) code = merged_codes[code];
  }
  return merged;
}

std::string category_key(std::string_view spelling, bool match_case) {
  spelling = without_zero_fraction(spelling);
  if (match_case) return std::string(spelling);
  if (spelling.size() > 2 && spelling.ends_with('.')) spelling.remove_suffix(1);
  return folded(spelling);
}

Distinct categories_of(const Column& column, bool match_case) {
  if (column.cells.size() == 0) return distinct_numbers(column.numbers);
  if (!match_case && column.merged) return column.values;
  return merge_spellings(distinct_cells(column.cells, column.convention.missing), column,
                         match_case);
}

void sort_spellings(std::vector<std::string>& spellings) {
  std::vector<double> numbers;
  std::vector<std::string> keys;
  std::vector<Row> order;
  for (const std::string& spelling : spellings) {
    const double number = plain_number(spelling);
    order.push_back(static_cast<Row>(order.size()));
    numbers.push_back(std::isnan(number) ? 2 * limits::number : number);
    keys.push_back(join({folded(spelling), "\n", spelling}));
  }
  // A heap sorts in a tenth of the code, and these lists are short.
  const auto before = [&](Row a, Row b) {
    return numbers[a] != numbers[b] ? numbers[a] < numbers[b] : keys[a] < keys[b];
  };
  std::ranges::make_heap(order, before);
  std::ranges::sort_heap(order, before);
  for (std::size_t at = 0; at < order.size(); ++at) keys[at] = std::move(spellings[order[at]]);
  spellings = std::move(keys);
}

std::vector<std::int32_t> match_categories(const Column& column,
                                           std::span<const std::string> spellings, bool match_case,
                                           const Convention& trained) {
  return match_categories(column, CategoryFinder(spellings, match_case, trained.is_version_1),
                          trained);
}

std::vector<std::int32_t> match_categories(const Column& column, const CategoryFinder& finder,
                                           const Convention& trained) {
  const MissingMarks& marks = column.stated.missing ? column.convention.missing : trained.missing;
  const bool is_as_typed =
      !column.is_numeric() && !column.respelt && marks == column.convention.missing;
  Distinct values = column.cells.size() == 0 ? distinct_numbers(column.numbers)
                    : is_as_typed            ? column.values
                                             : distinct_cells(column.cells, marks);
  // Categories that were numbers or dates are spelt by their values.
  std::vector<double> numbers;
  if (trained.type != ColumnType::category) {
    numbers = trained == column.convention ? column.numbers : read_values(column, trained).numbers;
  }
  std::vector<std::int32_t> matches;
  matches.reserve(values.size());
  for (const Row row : values.rows) {
    const bool has_value = !numbers.empty() && !std::isnan(numbers[row]);
    const std::string text =
        has_value ? value_text(numbers[row], trained.type) : column.written(row);
    std::int32_t match =
        !has_value && is_missing(text, marks) ? Distinct::missing : finder.find(text);
    // Version 1 did not store what its categories had been read as.
    if (match == unknown_category && trained.is_version_1)
      match = finder.find(column.spelling(row));
    matches.push_back(match);
  }
  for (std::int32_t& code : values.codes) {
    if (code != Distinct::missing) code = matches[code];
  }
  return std::move(values.codes);
}

std::vector<std::int32_t> match_categories(const Column& column,
                                           std::span<const std::string> spellings,
                                           bool match_case) {
  return match_categories(column, spellings, match_case, column.convention);
}

std::int32_t find_category(std::string_view text, std::span<const std::string> spellings,
                           bool match_case) {
  return CategoryFinder(spellings, match_case, false).find(text);
}

}  // namespace netling
