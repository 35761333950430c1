#include "data/problem/usage.h"

#include <algorithm>
#include <cmath>

namespace netling {
namespace {

constexpr std::string_view owner_words =
    "customer cust client user patient subject participant person student employee member account "
    "respondent speaker player driver session email borrower applicant "
    "kunde kunden patienten cliente usuario paciente";
constexpr std::string_view kind_words =
    "type kind class category status group level segment region country state";
constexpr std::string_view time_words =
    "year yr age day days week month time timestamp date epoch hour minute second t ts at created "
    "updated modified";
constexpr std::string_view quantity_words =
    "amount price cost value revenue sales income salary budget gross profit balance total volume "
    "population pop gdp size bytes area length height weight distance temperature";

/// The words of a name, in lower case and parted by spaces: `customer id` for `CustomerID`.
std::string name_words(std::string_view name) {
  std::string words;
  char last = ' ';
  for (const char letter : name) {
    const bool starts_word = letter >= 'A' && letter <= 'Z' && last >= 'a' && last <= 'z';
    const bool is_part = is_letter(letter) || (letter & 0x80) != 0;
    if (starts_word || !is_part) words += ' ';
    if (is_part) words += letter;
    last = letter;
  }
  return std::string(trimmed(folded(words)));
}

/// True for one word such as `customerid` or `kundennummer`.
bool joins_owner_and_id(std::string_view word) {
  for (const std::string_view ending : {"id", "no", "nr", "num", "number", "nummer"}) {
    if (word.ends_with(ending) &&
        is_one_of(word.substr(0, word.size() - ending.size()), owner_words)) {
      return true;
    }
  }
  return false;
}

/// True for `id`, `CustomerId`, `order_no` and `customerid`, but not for `paid` or `id_score`.
bool names_an_id(std::string_view name) {
  const std::string words = name_words(name);
  const std::size_t space = words.rfind(' ');
  const std::string_view last = std::string_view(words).substr(space + 1);  // npos + 1 is 0
  if (is_one_of(last, "id uid uuid guid identifier pid mrn ssn iban")) return true;
  if (joins_owner_and_id(last)) return true;
  if (space == std::string::npos) return false;
  const std::string_view before = std::string_view(words).substr(0, space);
  return (before == "id" && is_one_of(last, owner_words)) ||
         (is_one_of(last, "no nr nbr num number nummer key code ref hash") &&
          (is_one_of(before, owner_words) ||
           is_one_of(before, "id order invoice serial ticket case record phone")));
}

struct NumberRange {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
};

NumberRange range_of(const Column& column) {
  NumberRange range;
  for (const double number : column.numbers) {
    if (number < range.least) range.least = number;
    if (number > range.most) range.most = number;
  }
  return range;
}

/// Whole numbers that fill a range, each once. Some may have been filtered out, or shuffled.
bool counts_rows(const Column& column, std::size_t present) {
  if (column.distinct != present) return false;
  const NumberRange range = range_of(column);
  return range.most - range.least < 1.5 * static_cast<double>(present);
}

/// Whole numbers that start again from 0 or 1, as when numbered files are joined.
bool counts_rows_in_runs(const Column& column) {
  std::size_t steps = 0;
  for (std::size_t row = 1; row < column.numbers.size(); ++row) {
    if (column.numbers[row] == column.numbers[row - 1] + 1) ++steps;
  }
  return 100 * steps >= 99 * column.numbers.size();
}

/// Eight digits or more, and as many in every row: an account or a telephone, not an amount.
bool has_id_digits(const Column& column) {
  const NumberRange range = range_of(column);
  if (range.least < 1e7) return false;
  double power = 1e7;
  while (10 * power <= range.least) power *= 10;
  const auto round = std::ranges::count_if(column.numbers,
                                           [](double x) { return x == 100 * std::trunc(x / 100); });
  return range.most < 10 * power && 2 * round < std::ssize(column.numbers);
}

/// Single words of nearly one length with digits in them: `C00123`, a UUID.
bool has_id_spelling(const Column& column) {
  constexpr std::size_t most_looked_at = 1'000;
  std::size_t unlike = 0;
  std::size_t looked_at = 0;
  const std::size_t length = column.cells[column.values.rows.back()].size();
  for (std::size_t code = 0; code < column.distinct; code += column.distinct / most_looked_at + 1) {
    const std::string_view cell = column.cells[column.values.rows[code]];
    const auto digits = std::ranges::count_if(cell, is_digit);
    const bool is_code = digits >= 3 && (is_letter(cell[0]) || cell.size() >= 8) &&
                         cell.find_first_of(" :") == std::string_view::npos;
    ++looked_at;
    if (!is_code || cell.size() + 2 < length || cell.size() > length + 2) ++unlike;
  }
  return 10 * unlike <= looked_at;
}

bool names_a_measure(std::string_view name) {
  return name_has(name, time_words) || name_has(name, quantity_words);
}

bool is_row_number(const Column& column, std::size_t index, std::size_t present) {
  // An axis that happens to count up is still an input.
  if (names_a_measure(column.name) || is_one_of(column.name, "x x1 x2")) return false;
  if (index == 0 || name_has(column.name, "row rownum index idx no nr n column seq obs")) {
    return counts_rows(column, present) || counts_rows_in_runs(column);
  }
  return column.numbers[0] <= 1 && counts_rows_in_runs(column);
}

bool is_id(const Column& column) {
  const bool is_number = column.type == ColumnType::number;
  if (names_an_id(column.name)) {
    // A few values under such a name are kinds, but even a few people are people.
    if (name_has(column.name, kind_words)) return column.distinct > 100;
    return column.distinct >= (names_an_owner(column.name) ? 5 : 10);
  }
  // `subject` may be a person or a school subject.
  std::string words = name_words(column.name);
  if (words.ends_with(" name")) words.resize(words.rfind(' '));
  if (is_one_of(words, owner_words)) {
    const bool numbered = is_number || has_digit(column.cells[column.values.rows[0]]);
    return column.distinct >= (numbered ? 10 : 20);
  }
  return column.distinct >= 30 && !names_a_measure(column.name) &&
         (is_number ? has_id_digits(column) : has_id_spelling(column));
}

Usage::Kind judge_ids(const Column& column, std::size_t index, std::size_t present) {
  using enum Usage::Kind;
  const bool is_number = column.type == ColumnType::number;
  const bool named = names_an_id(column.name);
  if (is_number && !named && is_row_number(column, index, present)) return row_number;
  if (is_id(column)) return column.distinct < present ? repeating_id : id;
  return named && is_number ? codes : used;
}

}  // namespace

const char* Usage::reason() const {
  switch (kind) {
    case Kind::empty:
      return "every cell is missing";
    case Kind::constant:
      return "a constant, the same in every row";
    case Kind::row_number:
      return "a row number";
    case Kind::id:
      return "an id, different in every row";
    case Kind::repeating_id:
      return "an id that repeats";
    case Kind::text:
      return "free text, with too many different values";
    default:
      return "";
  }
}

Usage judge_usage(const Table& table, std::size_t index) {
  using enum Usage::Kind;
  const Column& column = table.columns[index];
  const std::size_t present = table.rows - column.missing;
  if (present == 0) return {empty};
  // One value and blanks, such as a column of ticks, still says something.
  if (column.distinct == 1 && table.rows > 1 && 50 * column.missing < table.rows) return {constant};
  if (column.type == ColumnType::date) return {used};
  if (column.type == ColumnType::number && (!column.convention.unit.empty() || !is_whole(column))) {
    return {used};
  }

  // The index that pandas and R write is no column of the table, however short that is.
  const bool is_index = (index == 0 && column.unnamed) || column.name.starts_with("Unnamed: 0");
  if (is_index && column.type == ColumnType::number &&
      (column.distinct == present || counts_rows_in_runs(column))) {
    return {row_number};
  }
  const Usage::Kind kind = present < few_rows ? used : judge_ids(column, index, present);
  return {kind == used && column.type == ColumnType::text ? text : kind};
}

bool names_an_owner(std::string_view name) {
  return name_has(name, owner_words) || joins_owner_and_id(name_words(name));
}

bool name_has(std::string_view name, std::string_view words) {
  const std::string own = name_words(name);
  for (std::size_t start = 0; start < own.size();) {
    const std::size_t end = std::min(own.find(' ', start), own.size());
    if (is_one_of(std::string_view(own).substr(start, end - start), words)) return true;
    start = end + 1;
  }
  return false;
}

bool is_whole(const Column& column) {
  return std::ranges::none_of(column.numbers, [](double x) { return x > std::floor(x); });
}

}  // namespace netling
