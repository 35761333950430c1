#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/table.h"

namespace netling {

/// What two spellings of one category have in common: `Yes` and `YES`, or `1` and `1.0`. Codes such
/// as `01` and `1`, or `1.10` and `1.1`, differ.
std::string category_key(std::string_view spelling, bool match_case);

enum class Answer : std::uint8_t { no, yes, none };

/// What `Y`, `yes`, `TRUE`, `1` and their opposites say.
Answer answer_of(std::string_view spelling);

/// Gives one code to those of a column's different cells, `exact`, that share a key. In a column
/// of nothing but answers, all that say the same share one.
Distinct merge_spellings(Distinct exact, const Column& column, bool match_case);

/// Any column as categories. Each code's row holds its commonest spelling.
Distinct categories_of(const Column& column, bool match_case);

/// Sorts categories: numbers by size, then words whatever their letter case.
void sort_spellings(std::vector<std::string>& spellings);

inline constexpr std::int32_t unknown_category = -2;

/// Finds a cell's category by ever looser keys, of which the first that fits decides.
class CategoryFinder {
 public:
  /// With `by_number`, any way of writing a number matches any other.
  CategoryFinder(std::span<const std::string> spellings, bool match_case, bool by_number);

  /// The place among the spellings, or unknown_category.
  [[nodiscard]] std::int32_t find(std::string_view text) const;

 private:
  [[nodiscard]] std::string key_of(std::string_view text, int step) const;

  bool match_case_;
  bool by_number_;
  Dictionary keys_;
  std::vector<std::int32_t> places_;                           // for each of keys_
  std::array<Answer, 2> answers_{Answer::none, Answer::none};  // of two spellings at most
};

/// For each row, its place among `spellings`, Distinct::missing or unknown_category. `trained` is
/// the convention of the column that the spellings came from.
std::vector<std::int32_t> match_categories(const Column& column,
                                           std::span<const std::string> spellings, bool match_case,
                                           const Convention& trained);
std::vector<std::int32_t> match_categories(const Column& column, const CategoryFinder& finder,
                                           const Convention& trained);
/// The same for spellings of the column's own.
std::vector<std::int32_t> match_categories(const Column& column,
                                           std::span<const std::string> spellings, bool match_case);

/// The place of one cell's text among `spellings`, or unknown_category.
std::int32_t find_category(std::string_view text, std::span<const std::string> spellings,
                           bool match_case);

}  // namespace netling
