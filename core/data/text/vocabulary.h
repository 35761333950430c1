#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/bags.h"
#include "data/distinct.h"
#include "data/text/terms.h"

namespace netling {

/// A text, and how many rows have it.
struct CountedText {
  std::string_view text;
  std::uint32_t rows = 1;
};

/// The terms that a model knows of one text column. They are numbered from 0: the words, then the
/// pairs, then the runs.
class Vocabulary {
 public:
  using Terms = std::array<std::vector<std::string>, Term::kinds.size()>;

  struct Options {
    std::uint32_t min_count = 1;  ///< A term in fewer rows is left out.
    std::uint32_t max_terms = 0;  ///< Those in the most rows are kept.
    bool has_runs = true;
  };

  /// No term repeats within its kind, and each has a weight above 0.
  Vocabulary(Terms terms, std::vector<double> weights);

  /// Each term weighs by how rare it is among `texts`: its inverse document frequency.
  static Vocabulary fit(std::span<const CountedText> texts, const Options& options);

  [[nodiscard]] int size() const { return static_cast<int>(weights_.size()); }
  [[nodiscard]] const std::vector<std::string>& terms(Term::Kind kind) const {
    return terms_[kind];
  }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

  /// For each text, the terms that it has, once each. Their weights' squares add up to 1.
  [[nodiscard]] BagList encode(std::span<const std::string_view> texts) const;
  /// Gives those weights to the terms of one text.
  void weigh(std::span<Nonzeros::Entry> bag) const;

 private:
  Terms terms_;
  std::vector<double> weights_;
  std::array<Dictionary, Term::kinds.size()> places_;  // among those of one kind
  std::array<int, Term::kinds.size()> firsts_{};       // the number of each kind's first term
};

}  // namespace netling
