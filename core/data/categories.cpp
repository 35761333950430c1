#include "data/categories.h"

#include <algorithm>
#include <cmath>

#include "common/limits.h"
#include "data/reading/numbers.h"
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

}  // namespace

Answer answer_of(std::string_view spelling) {
  const std::string key = category_key(spelling, false);
  if (is_one_of(key, spellings::yes)) return Answer::yes;
  return is_one_of(key, spellings::no) ? Answer::no : Answer::none;
}

Distinct merge_spellings(Distinct exact, const Column& column, bool match_case) {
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
  // Longer numbers and exponents are left as text: they are more likely ids, and would collide.
  if (spelling.size() <= 15 && spelling.find_first_not_of("-.0123456789") == std::string::npos) {
    if (const double number = plain_number(spelling); !std::isnan(number)) {
      return number_text(number);
    }
  }
  if (match_case) return std::string(spelling);
  if (spelling.size() > 2 && spelling.ends_with('.')) spelling.remove_suffix(1);
  return folded(spelling);
}

Distinct categories_of(const Column& column, bool match_case) {
  if (column.cells.size() == 0) return distinct_numbers(column.numbers);
  if (!match_case && column.merged) return column.values;
  return merge_spellings(distinct_cells(column.cells), column, match_case);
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
                                           std::span<const std::string> spellings,
                                           bool match_case) {
  Dictionary known;
  for (const std::string& spelling : spellings) known.add(category_key(spelling, match_case));
  // Where the spellings are a yes and a no, any way of saying either matches.
  const bool by_answer = !match_case && spellings.size() == 2 &&
                         answer_of(spellings[0]) != Answer::none &&
                         answer_of(spellings[1]) != Answer::none;
  Distinct values = categories_of(column, match_case);
  // What this column takes for one answer may be several of the spellings.
  if (spellings.size() > 2 && values.size() <= 2 && column.type == ColumnType::category) {
    values = distinct_cells(column.cells);
  }
  std::vector<std::int32_t> matches;
  matches.reserve(values.size());
  for (const Row row : values.rows) {
    // This file may have judged `$5` a number where the training file had it among words.
    std::int32_t match = known.find(category_key(column.written(row), match_case));
    if (match < 0) match = known.find(category_key(column.spelling(row), match_case));
    for (int at = 0; by_answer && match < 0 && at < 2; ++at) {
      if (answer_of(spellings[at]) == answer_of(column.written(row))) match = at;
    }
    matches.push_back(match < 0 ? unknown_category : match);
  }
  for (std::int32_t& code : values.codes) {
    if (code != Distinct::missing) code = matches[code];
  }
  return std::move(values.codes);
}

}  // namespace netling
