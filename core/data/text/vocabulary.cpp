#include "data/text/vocabulary.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "common/error.h"
#include "common/limits.h"

namespace netling {
namespace {

/// Counts the rows that have each term.
class TermCounts {
 public:
  explicit TermCounts(bool has_runs) : reader_(has_runs) {}

  [[gnu::noinline]] void add(CountedText counted) {
    ++texts_;
    for (const Term term : reader_.read(counted.text)) {
      key_.assign(1, static_cast<char>(term.kind));
      key_ += term.text;
      const auto code = static_cast<std::size_t>(keys_.add(key_));
      if (code == rows.size()) {
        rows.push_back(0);
        last_text_.push_back(0);
      }
      if (std::exchange(last_text_[code], texts_) != texts_) rows[code] += counted.rows;
    }
  }

  [[nodiscard]] Term term(Row code) const {
    const std::string_view key = keys_[code];
    return {static_cast<Term::Kind>(key[0]), key.substr(1)};
  }

  std::vector<std::uint32_t> rows;

 private:
  TermReader reader_;
  Dictionary keys_;  // each term's kind and then its text
  std::string key_;
  std::vector<std::uint32_t> last_text_;
  std::uint32_t texts_ = 0;
};

}  // namespace

Vocabulary::Vocabulary(Terms terms, std::vector<double> weights)
    : terms_(std::move(terms)), weights_(std::move(weights)) {
  int count = 0;
  for (const Term::Kind kind : Term::kinds) {
    firsts_[kind] = count;
    count += static_cast<int>(terms_[kind].size());
    for (const std::string& term : terms_[kind]) places_[kind].add(term);
  }
}

Vocabulary Vocabulary::fit(std::span<const CountedText> texts, const Options& options) {
  TermCounts counts(options.has_runs);
  double rows = 0;
  for (const CountedText counted : texts) {
    counts.add(counted);
    rows += counted.rows;
  }
  std::vector<Row> kept;
  for (Row code = 0; code < counts.rows.size(); ++code) {
    if (counts.rows[code] >= options.min_count) kept.push_back(code);
  }
  // Ties go by the alphabet. In the order in which they came, pairs would spell out their texts.
  const auto before = [&](Row a, Row b) {
    const auto rank = [&](Row code) {
      return std::tuple(~counts.rows[code], counts.term(code).kind, counts.term(code).text);
    };
    return counts.rows[a] != counts.rows[b] ? counts.rows[a] > counts.rows[b] : rank(a) < rank(b);
  };
  std::ranges::make_heap(kept, before);
  std::ranges::sort_heap(kept, before);
  kept.resize(std::min<std::size_t>(kept.size(), options.max_terms));

  Terms terms;
  std::vector<double> weights;
  for (const Term::Kind kind : Term::kinds) {
    for (const Row code : kept) {
      if (counts.term(code).kind != kind) continue;
      terms[kind].emplace_back(counts.term(code).text);
      // scikit-learn's smoothed formula, to two decimals for a short file.
      const double rarity = 1 + std::log((rows + 1) / (counts.rows[code] + 1.0));
      weights.push_back(std::round(100 * rarity) / 100);
    }
  }
  return {std::move(terms), std::move(weights)};
}

void Vocabulary::weigh(std::span<Nonzeros::Entry> bag) const {
  double squares = 0;
  for (const Nonzeros::Entry entry : bag) squares += weights_[entry.index] * weights_[entry.index];
  const double scale = 1 / std::sqrt(squares);
  for (Nonzeros::Entry& entry : bag)
    entry.value = static_cast<float>(weights_[entry.index] * scale);
}

BagList Vocabulary::encode(std::span<const std::string_view> texts) const {
  BagList bags;
  TermReader reader(!terms_[Term::run].empty());
  std::vector<std::uint32_t> last_text(size());
  // Not inline, so that browsers optimise it while the texts go by.
  const auto add = [&](std::string_view text, std::uint32_t number) __attribute__((noinline)) {
    for (const Term term : reader.read(text)) {
      const std::int32_t place = places_[term.kind].find(term.text);
      const int index = firsts_[term.kind] + place;
      if (place == Dictionary::absent || std::exchange(last_text[index], number) == number)
        continue;
      bags.entries.push_back({index, 0});
    }
    weigh(std::span(bags.entries).subspan(bags.starts.back()));
    bags.close_bag();
  };
  for (const std::string_view text : texts) {
    add(text, static_cast<std::uint32_t>(bags.starts.size()));
    if (bags.entries.size() > limits::working_bytes / 2 / sizeof(Nonzeros::Entry)) {
      refuse(code::over_limit,
             {"The terms of a text column take more than ", limits::working_bytes >> 21,
              " MB, which is the limit."},
             {"Use fewer rows, or train with a smaller maxTerms or without runs."});
    }
  }
  return bags;
}

}  // namespace netling
