#include "data/reading/adornments.h"

#include <algorithm>
#include <array>
#include <functional>

#include "data/characters.h"
#include "data/spellings.h"

namespace netling {
namespace {

constexpr std::size_t longest_written_number = 64;

/// Digits in the groups of three (or two, as in India) that thousands separators make, then a
/// fraction and an exponent.
double grouped_number(std::string_view text, char decimal) {
  std::array<char, longest_written_number> plain{};
  std::size_t length = 0;
  std::size_t group = 0;  // digits since the last separator
  bool grouped = false;
  while (!text.empty()) {
    if (is_digit(text.front())) {
      plain[length++] = text.front();
      text.remove_prefix(1);
      ++group;
    } else if (take_prefix(text, {decimal == '.' ? "," : ".", " ", "'", "’", "\u00a0", "\u202f"})) {
      if (group < (grouped ? 2 : 1) || group > 3 || plain[0] == '0') return no_number;
      grouped = true;
      group = 0;
    } else {
      break;
    }
  }
  if (grouped && group != 3) return no_number;
  for (const char letter : text) {
    if (letter == '.' && decimal != '.') return no_number;
    plain[length++] = letter == decimal ? '.' : letter;
  }
  return plain_number({plain.data(), length});
}

/// The usual way of writing a currency or percent sign, or nothing when `text` is not one.
std::string_view usual_sign(std::string_view text) {
  const std::string_view all = spellings::signs;
  for (std::size_t start = 0, usual = 0, end = 0; start < all.size(); start = end + 1) {
    while (end < all.size() && (end < start || (all[end] != ' ' && all[end] != '='))) ++end;
    if (start > 0 && all[start - 1] == ' ') usual = start;
    if (same_text(all.substr(start, end - start), text)) {
      return all.substr(usual, all.find_first_of(" =", usual) - usual);
    }
  }
  return {};
}

/// What stands on one side of the digits.
struct NumberSide {
  explicit NumberSide(std::string_view text, std::string_view bracket) {
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
      const auto take = [&](std::initializer_list<std::string_view> marks) {
        return take_prefix(text, marks) || take_suffix(text, marks);
      };
      if (take({bracket})) {
        ++brackets;
      } else if (take({"-", "−"})) {
        ++minuses;
      } else if (bracket == "(" && take({"+"})) {
        ++pluses;
      } else {
        sign = usual_sign(text);
        is_valid = !sign.empty();
        return;
      }
    }
  }

  int brackets = 0;
  int minuses = 0;
  int pluses = 0;
  std::string_view sign;
  bool is_valid = true;
};

/// Statistical offices list a value's flags in the order of the alphabet, which words seldom have.
bool are_flags(std::string_view letters) {
  return !letters.empty() && letters.size() <= 3 &&
         letters.find_first_not_of(spellings::flags) == std::string_view::npos &&
         std::ranges::adjacent_find(letters, std::greater_equal()) == letters.end();
}

Qualifier take_qualifier(std::string_view& cell) {
  const std::size_t length = cell.size();
  cell = without_footnote(cell);
  Qualifier found = cell.size() < length ? Qualifier::footnote : Qualifier::none;
  const std::size_t space = cell.rfind(' ');
  if (take_suffix(cell, {"CR", "Cr"})) {
    found = Qualifier::credit;
  } else if (take_suffix(cell, {"DR", "Dr"})) {
    found = Qualifier::debit;
  } else if (space != std::string_view::npos && are_flags(cell.substr(space + 1))) {
    // `p` for provisional and `e` for estimated are the commonest flags, and no units.
    found = take_suffix(cell, {" p", " e"}) ? Qualifier::footnote : Qualifier::flag;
    cell = cell.substr(0, space);
  }
  if (take_prefix(cell, {"<=", ">=", "<", ">", "≤", "≥"})) found = Qualifier::limit;
  cell = trimmed(cell);
  return found;
}

/// A spreadsheet's accounting format shows zero as `$ -`.
NumberReading read_dash(std::string_view cell) {
  if (!take_prefix(cell, {"-"}) && !take_suffix(cell, {"-"})) return {};
  const std::string_view sign = usual_sign(trimmed(cell));
  if (sign.empty() || sign == "%") return {};
  return {.with_point = 0, .with_comma = 0, .qualifier = Qualifier::accounting, .sign = sign};
}

}  // namespace

std::string_view without_footnote(std::string_view cell) {
  std::string_view rest = cell;
  while (take_suffix(rest, {"*", "†", "‡", "§"})) cell = trimmed(rest);
  if (const std::size_t open = cell.rfind(cell.ends_with(']') ? '[' : '(');
      open != std::string_view::npos && open > 0) {
    const auto is_plain = [](char each) {
      return is_letter(each) || is_digit(each) || each == ' ';
    };
    const std::string_view inside = cell.substr(open + 1, cell.size() - open - 2);
    if (cell.ends_with(']') ? std::ranges::all_of(inside, is_plain)
                            : cell.ends_with(')') && (inside == "a" || are_flags(inside))) {
      return trimmed(cell.substr(0, open));
    }
  }
  // After a letter, a raised digit is part of a unit.
  rest = cell;
  take_suffix(rest, {"¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});
  return !rest.empty() && (is_digit(rest.back()) || rest.back() == '%') ? rest : cell;
}

[[gnu::noinline]] NumberReading read_adorned(std::string_view cell) {
  if (cell.size() > longest_written_number) return {};
  if (!has_digit(cell)) return read_dash(cell);
  Qualifier qualifier = take_qualifier(cell);
  if (!has_digit(cell)) return {};
  std::size_t first = 0;
  while (!is_digit(cell[first])) ++first;
  std::size_t end = cell.size();
  while (!is_digit(cell[end - 1])) --end;

  std::string_view rest = cell.substr(end);
  const bool has_no_cents = take_prefix(rest, {",-", ".-"});
  const NumberSide after(rest, ")");
  if (!after.is_valid) return {};
  NumberSide before(cell.substr(0, first), "(");
  // The mark in `$.99` belongs to the digits, and the one in `Rs.99` does not.
  if (!before.is_valid && (cell[first - 1] == '.' || cell[first - 1] == ',')) {
    before = NumberSide(cell.substr(0, --first), "(");
  }
  const int minuses = before.minuses + after.minuses;
  if (!before.is_valid || before.brackets != after.brackets || before.brackets > 1 ||
      minuses + before.pluses > 1) {
    return {};
  }
  const bool brackets_inside = before.brackets > 0 && (cell[0] != '(' || cell.back() != ')');
  if (qualifier == Qualifier::none && (brackets_inside || has_no_cents)) {
    qualifier = Qualifier::accounting;
  }
  const int factor = minuses + before.brackets > 0 || qualifier == Qualifier::debit ? -1 : 1;
  const std::string_view digits = cell.substr(first, end - first);
  return {.with_point = factor * grouped_number(digits, '.'),
          .with_comma = factor * grouped_number(digits, ','),
          .qualifier = qualifier,
          .sign = after.sign.empty() ? before.sign : after.sign};
}

}  // namespace netling
