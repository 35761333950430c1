#include "data/sequences/characters.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "common/limits.h"
#include "data/text/terms.h"

namespace netling {
namespace {

/// Calls `use` with each of a cell's first `most` characters, and says whether it has more. No cell
/// counts as missing: `None` and `NA` are texts like any other.
template <typename Use>
bool for_each_character(const Column& column, Row row, std::size_t most, const Use& use) {
  const bool has_cells = column.cells.size() > 0;
  const std::string spelt = has_cells ? "" : column.written(row);
  std::string_view rest = trimmed(has_cells ? column.cells[row] : spelt);
  for (std::size_t count = 0; count < most && !rest.empty(); ++count) use(take_character(rest));
  return !rest.empty();
}

}  // namespace

std::uint16_t CharacterSet::index(char32_t character) const {
  const auto found = std::ranges::lower_bound(characters, character);
  if (found == characters.end() || *found != character) return unknown;
  return static_cast<std::uint16_t>(reserved + (found - characters.begin()));
}

std::size_t longest_text(const Column& column, std::span<const Row> rows) {
  std::size_t longest = 0;
  for (const Row row : rows) {
    std::size_t length = 0;
    for_each_character(column, row, limits::text_characters, [&](char32_t) { ++length; });
    longest = std::max(longest, length);
  }
  return longest;
}

CharacterSet fit_characters(const Column& column, std::span<const Row> rows, int max_length,
                            std::uint32_t fewest_rows) {
  struct Seen {
    std::uint32_t rows = 0;
    Row last = 0;
  };
  std::map<char32_t, Seen> seen;
  double steps = 0;
  for (const Row row : rows) {
    for_each_character(column, row, max_length, [&](char32_t character) {
      Seen& one = seen[character];
      if (one.rows == 0 || one.last != row) one = {one.rows + 1, row};
      ++steps;
    });
  }
  std::vector<std::uint32_t> counts;
  std::u32string all;
  for (const auto& [character, one] : seen) {
    all += character;
    counts.push_back(one.rows);
  }
  CharacterSet set{{}, max_length, std::max(1.0, steps / static_cast<double>(rows.size()))};
  for (const Row at : commonest_first(counts)) {
    if (counts[at] < fewest_rows || set.size() == limits::column_categories) break;
    set.characters += all[at];
  }
  std::ranges::sort(set.characters);
  return set;
}

FeatureValues read_characters(const Feature& feature, const Column& column, Notes& notes) {
  const CharacterSet& set = *feature.characters;
  const std::size_t rows = std::max(column.cells.size(), column.numbers.size());
  const auto tokens = std::make_shared<Tokens>();
  std::vector<std::uint16_t>& indices = tokens->indices;
  std::size_t cut = 0;
  std::size_t unfamiliar = 0;
  for (Row row = 0; row < rows; ++row) {
    const auto add = [&](char32_t character) { indices.push_back(set.index(character)); };
    if (for_each_character(column, row, set.max_length, add)) ++cut;
    const auto own = std::span(indices).subspan(tokens->starts.back());
    if (2 * std::ranges::count(own, CharacterSet::unknown) > std::ssize(own)) ++unfamiliar;
    if (own.empty()) indices.push_back(CharacterSet::blank);
    tokens->starts.push_back(static_cast<std::uint32_t>(indices.size()));
  }
  const std::string name = in_quotes(feature.name);
  if (cut > 0) {
    add_note(notes, {"Read only the first ", set.max_length, " characters (maxLength) of ",
                     counted(cut, "text"), " in ", name, "."});
  }
  if (unfamiliar > 0) {
    add_note(notes, {"Most characters were unseen or rare in training, in ",
                     counted(unfamiliar, "text"), " of ", name, "."});
  }
  return {.tokens = tokens};
}

void encode_characters(const FeatureValues& values, Encoded& encoded) {
  const std::vector<std::uint32_t>& starts = values.tokens->starts;
  encoded.tokens = {values.tokens, &values.tokens->indices};
  encoded.starts.resize(encoded.count);
  encoded.lengths.resize(encoded.count);
  for (std::size_t example = 0; example < encoded.count; ++example) {
    const std::size_t text = values.picks.empty() ? example : values.picks[example];
    encoded.starts[example] = starts[text];
    encoded.lengths[example] = static_cast<std::int32_t>(starts[text + 1] - starts[text]);
  }
}

}  // namespace netling
