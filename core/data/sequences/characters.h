#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/encoder.h"
#include "data/encoding/features.h"

// A text column as a sequence, with one character a step.
namespace netling {

/// The characters that a model knows of a column. Each is read as an index.
struct CharacterSet {
  static constexpr std::uint16_t blank = 0;    ///< The one step of a text that has no characters.
  static constexpr std::uint16_t unknown = 1;  ///< Any character that is not in the set.
  static constexpr int reserved = 2;

  std::u32string characters;  ///< In rising order. The first has the index `reserved`.
  int max_length = 0;         ///< What a text has past this many characters is not read.
  double mean_length = 1;     ///< Of the training rows, as they are read.

  [[nodiscard]] int size() const { return static_cast<int>(characters.size()); }
  [[nodiscard]] int choices() const { return reserved + size(); }
  [[nodiscard]] std::uint16_t index(char32_t character) const;
};

/// The indices of texts, end to end.
struct Tokens {
  std::vector<std::uint16_t> indices;
  std::vector<std::uint32_t> starts{0};  ///< Of each text, and then the end of the last.
};

/// The most characters that any of these rows has.
std::size_t longest_text(const Column& column, std::span<const Row> rows);

/// Keeps the characters that are in at least `fewest_rows` of `rows`.
CharacterSet fit_characters(const Column& column, std::span<const Row> rows, int max_length,
                            std::uint32_t fewest_rows);

/// For a feature that has `characters`. It notes the texts that are cut short or unfamiliar.
FeatureValues read_characters(const Feature& feature, const Column& column, Notes& notes);

/// Sets the sequences of `encoded.count` examples, from what read_characters() gave.
void encode_characters(const FeatureValues& values, Encoded& encoded);

}  // namespace netling
