#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/language/corpus.h"

namespace netling {

/// The characters that a language model reads and writes, numbered in the order of their code
/// points.
class Alphabet {
 public:
  static constexpr int absent = -1;
  /// Stands for every character that is not in an alphabet which has it.
  static constexpr char32_t replacement = U'\ufffd';

  /// `characters` are in rising order.
  explicit Alphabet(std::u32string characters);
  /// All of these or, past limits::alphabet, the commonest and the replacement.
  static Alphabet of(std::span<const CharacterCount> counts);

  [[nodiscard]] int size() const { return static_cast<int>(characters_.size()); }
  [[nodiscard]] const std::u32string& characters() const { return characters_; }
  /// A character's number, or else the replacement's, or else `absent`.
  [[nodiscard]] int index(char32_t character) const {
    return character < ascii_.size() ? ascii_[character] : search(character);
  }
  [[nodiscard]] std::string spell(int index) const;
  [[nodiscard]] std::vector<std::string> spellings() const;

 private:
  [[nodiscard]] int search(char32_t character) const;

  std::u32string characters_;
  std::array<std::int16_t, 128> ascii_{};
};

/// How a language model reads.
struct Language {
  Alphabet alphabet;
  int context = 0;  ///< The most characters that the network sees at once.
  /// Whether it learns items, which each start after a "\n" and end with one.
  bool is_list = false;
  int start = 0;  ///< The character that the network reads where nothing came before.

  /// The fields of a model file's encoder. from_json() refuses others with `bad-model`.
  void add_json(Json& encoder) const;
  static Language from_json(const Json& encoder);
};

}  // namespace netling
