#include "data/problem/text_signal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "data/text/terms.h"

namespace netling {
namespace {

/// A target as a few numbers with a mean of 0. Numbers count by their ranks, and each class has a
/// pattern of signs.
using Deviation = std::array<float, 8>;

float dot(const Deviation& a, const Deviation& b) {
  float sum = 0;
  for (std::size_t at = 0; at < a.size(); ++at) sum += a[at] * b[at];
  return sum;
}

std::vector<Deviation> deviations_of(std::span<const Variable> targets, std::span<const Row> rows) {
  std::vector<Deviation> deviations(rows.size());
  for (std::size_t place = 0; place < Deviation().size(); ++place) {
    const Variable target = targets[place % targets.size()];
    std::vector<double> values;
    for (const Row row : rows) {
      // The first signs are the class's bits, so that no two of the first eight are alike.
      const auto label = static_cast<std::uint64_t>(target.codes.empty() ? 0 : target.codes[row]);
      const std::uint64_t signs = (label & 7U) | scrambled(label + 1) >> 56U << 3U;
      values.push_back(target.codes.empty() ? target[row]
                                            : static_cast<double>(signs >> place & 1U));
    }
    // Equal values share the mean of their ranks.
    const std::vector<Row> order = rising_order(values);
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
      while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
      const float rank = static_cast<float>(first + end) / static_cast<float>(order.size()) - 1;
      for (std::size_t at = first; at < end; ++at) deviations[order[at]][place] = rank;
    }
  }
  return deviations;
}

/// Guesses a deviation as the sum of its terms' means so far.
class TermMeans {
 public:
  /// The guess for `text`, after which its real deviation is learnt.
  Deviation guess_and_learn(std::string_view text, const Deviation& real) {
    // A term's mean is shrunk as though this many more rows had shown nothing.
    constexpr float prior_rows = 10;
    ++texts_;
    Deviation guess{};
    float count = 1;
    for (const Term term : reader_.read(text)) {
      const auto code = static_cast<std::size_t>(codes_.add(term.text));
      Seen& seen = code < seen_.size() ? seen_[code] : seen_.emplace_back();
      if (std::exchange(seen.last_text, texts_) == texts_) continue;
      for (std::size_t at = 0; at < guess.size(); ++at) {
        guess[at] += seen.sum[at] / (seen.rows + prior_rows);
        seen.sum[at] += real[at];
      }
      ++seen.rows;
      ++count;
    }
    for (float& part : guess) part /= std::sqrt(count);
    return guess;
  }

 private:
  struct Seen {
    Deviation sum{};
    float rows = 0;
    std::uint32_t last_text = 0;
  };

  TermReader reader_{true};
  Dictionary codes_;
  std::vector<Seen> seen_;
  std::uint32_t texts_ = 0;
};

}  // namespace

bool words_tell_target(const Column& column, const RowSample& train) {
  constexpr std::size_t most_bytes = 1 << 20;
  // Chance reaches the first at the end for one column in 700. The second ends the search early.
  constexpr double enough = 3;
  constexpr double certain = 6;
  // A text that repeats would tell its own target, so each counts once.
  std::vector<Row> rows;
  std::vector<std::uint8_t> is_taken(column.values.size());
  std::size_t bytes = 0;
  for (const Row row : train.rows()) {
    const std::int32_t code = column.values.codes[row];
    if (code == Distinct::missing || std::exchange(is_taken[code], 1) != 0) continue;
    rows.push_back(row);
    bytes += column.cells[row].size();
    if (bytes > most_bytes && rows.size() >= 500) break;
  }
  const std::vector<Deviation> deviations = deviations_of(train.targets(), rows);

  // A guess is as likely to agree with its row as to disagree, if the terms tell nothing. The
  // spread of the sum is measured twice: a rare class makes the first measure too small.
  TermMeans means;
  double agreement = 0;
  double squares = 0;
  double expected_squares = 0;
  double z = 0;
  for (std::size_t at = 0; at < rows.size() && z < certain; ++at) {
    const Deviation guess = means.guess_and_learn(column.cells[rows[at]], deviations[at]);
    const double own = dot(guess, deviations[at]);
    agreement += own;
    squares += own * own;
    constexpr std::size_t others = 32;
    for (std::size_t other = 1; other <= others; ++other) {
      const double by_chance = dot(guess, deviations[(at * others + other) % rows.size()]);
      expected_squares += by_chance * by_chance / others;
    }
    if (squares > 0) z = agreement / std::sqrt(std::max(squares, expected_squares));
  }
  return z > enough;
}

}  // namespace netling
