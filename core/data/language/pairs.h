#pragma once

// Language models that only count: what a network has to beat.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/dataset.h"
#include "data/distinct.h"
#include "data/language/alphabet.h"

namespace netling {

/// Mean losses, in nats a character.
struct CountingLosses {
  double characters = 0;  ///< Of each character's share of the text.
  double pairs = 0;       ///< Of its share after the character before it.
};

/// How often each character of a text follows each other.
class PairCounts {
 public:
  /// The alphabet has a number for each of its characters.
  PairCounts(std::string_view text, const Alphabet& alphabet);

  /// Of predicting another text's pairs from these counts. One is added to each character's count,
  /// and a pair's share is mixed with its second character's by Witten and Bell's rule, so nothing
  /// that is new has a probability of 0.
  [[nodiscard]] CountingLosses losses_on(const PairCounts& other) const;
  /// [first][second].
  [[nodiscard]] std::vector<std::uint32_t> table() const;

 private:
  struct Pair {
    int first = 0;
    int second = 0;
    std::uint32_t count = 0;
  };

  [[gnu::noinline]] void add(std::string_view stretch, const Alphabet& alphabet);

  std::size_t size_;  // of the alphabet
  Dictionary places_;
  std::vector<Pair> pairs_;
};

struct PairTable {
  std::vector<std::string> alphabet;
  std::vector<std::uint32_t> counts;  ///< [first][second].
};

/// The pairs of a whole text. Each item of a list starts after a "\n" and ends with one.
PairTable count_pairs(const Dataset& data);

}  // namespace netling
