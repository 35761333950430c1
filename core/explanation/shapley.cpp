#include "explanation/shapley.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>

namespace netling {

Shapley::Shapley(int players, int budget, Random random) : players_(players) {
  if (players < 30 && (1 << players) <= std::max(budget, 2)) {
    visit_all();
    return;
  }
  std::vector<int> order(players);
  std::iota(order.begin(), order.end(), 0);
  for (int pairs = std::max(budget / (2 * (players - 1)), 1); pairs > 0; --pairs) {
    random.shuffle(std::span(order));
    join_in_order(order);
    std::ranges::reverse(order);
    join_in_order(order);
  }
}

/// In the order of the Gray code, whose coalition number i is i ^ (i >> 1).
void Shapley::visit_all() {
  for (unsigned at = 1; at < 1U << players_; ++at) {
    const int player = std::countr_zero(at);
    moves_.push_back({player, ((at ^ (at >> 1)) >> player & 1) != 0, at == 1});
  }
}

void Shapley::join_in_order(std::span<const int> order) {
  for (int at = 0; at + 1 < players_; ++at) moves_.push_back({order[at], true, at == 0});
  lasts_.push_back(order.back());
}

std::vector<double> Shapley::values(std::span<const double> worths, double of_none,
                                    double of_all) const {
  assert(worths.size() == moves_.size());
  if (lasts_.empty()) return exact_values(worths, of_none, of_all);
  std::vector<double> values(players_);
  std::size_t move = 0;
  for (const int last : lasts_) {
    double before = of_none;
    for (int joined = 1; joined < players_; ++joined, ++move) {
      values[moves_[move].player] += worths[move] - before;
      before = worths[move];
    }
    values[last] += of_all - before;
  }
  for (double& value : values) value /= static_cast<double>(lasts_.size());
  return values;
}

/// φᵢ = Σ |S|! (n − |S| − 1)! / n! × (v(S ∪ i) − v(S)), over the coalitions S without i.
std::vector<double> Shapley::exact_values(std::span<const double> worths, double of_none,
                                          double of_all) const {
  std::vector<double> worth(worths.size() + 1, of_none);
  for (std::size_t at = 1; at < worth.size(); ++at) worth[at ^ (at >> 1)] = worths[at - 1];
  worth.back() = of_all;
  std::vector<double> weights{1.0 / std::max(players_, 1)};  // by |S|
  for (int size = 1; size < players_; ++size) {
    weights.push_back(weights.back() * size / (players_ - size));
  }
  std::vector<double> values(players_);
  for (std::size_t coalition = 0; coalition < worth.size(); ++coalition) {
    for (int player = 0; player < players_; ++player) {
      const std::size_t joined = coalition | std::size_t{1} << player;
      if (joined == coalition) continue;
      values[player] += weights[std::popcount(coalition)] * (worth[joined] - worth[coalition]);
    }
  }
  return values;
}

}  // namespace netling
