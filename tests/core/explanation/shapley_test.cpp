#include "explanation/shapley.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace netling {
namespace {

using Worth = std::function<double(unsigned coalition)>;

std::vector<double> play(int players, int budget, const Worth& worth) {
  const Shapley shapley(players, budget, Random(1));
  std::vector<double> worths;
  unsigned coalition = 0;
  for (const auto [player, joins, restarts] : shapley.moves()) {
    if (restarts) coalition = 0;
    REQUIRE(((coalition >> player & 1) == 0) == joins);
    worths.push_back(worth(coalition ^= 1U << player));
  }
  return shapley.values(worths, worth(0), worth((1U << players) - 1));
}

/// The definition: each player's mean gain over all orders of joining.
std::vector<double> over_all_orders(int players, const Worth& worth) {
  std::vector<int> order(players);
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> values(players);
  double orders = 0;
  for (bool more = true; more; more = std::ranges::next_permutation(order).found, ++orders) {
    unsigned coalition = 0;
    for (const int player : order) {
      values[player] += worth(coalition | 1U << player) - worth(coalition);
      coalition |= 1U << player;
    }
  }
  for (double& value : values) value /= orders;
  return values;
}

void check_values(const std::vector<double>& values, const std::vector<double>& expected) {
  REQUIRE(values.size() == expected.size());
  for (std::size_t at = 0; at < values.size(); ++at)
    CHECK(values[at] == doctest::Approx(expected[at]));
}

TEST_CASE("Shapley values of few players are those of the definition") {
  const Worth any = [](unsigned coalition) { return Random(coalition).uniform(); };
  for (int players = 0; players <= 6; ++players) {
    check_values(play(players, 64, any), over_all_orders(players, any));
  }
  // The glove game: one left glove, and two right ones.
  const Worth pairs = [](unsigned coalition) {
    return (coalition & 1) != 0 && coalition > 1 ? 1 : 0;
  };
  check_values(play(3, 8, pairs), {2.0 / 3, 1.0 / 6, 1.0 / 6});
}

TEST_CASE("one order and its reverse are exact where only pairs of players interact") {
  const Worth worth = [](unsigned coalition) {
    double sum = 0;
    for (unsigned player = 0; player < 6; ++player)
      sum += (coalition >> player & 1) * (player - 1.5);
    return sum + sum * sum;
  };
  check_values(play(6, 1, worth), over_all_orders(6, worth));
}

TEST_CASE("sampled Shapley values add up, and near the exact ones") {
  const Worth worth = [](unsigned coalition) {
    double sum = -1;
    for (unsigned player = 0; player < 12; ++player)
      sum += (coalition >> player & 1) * std::sin(player);
    return std::tanh(sum);
  };
  const std::vector<double> sampled = play(12, 2000, worth);
  const std::vector<double> exact = play(12, 4096, worth);
  CHECK(std::reduce(sampled.begin(), sampled.end()) == doctest::Approx(worth(4095) - worth(0)));
  // 90 pairs of orders leave a standard error of about 0.015.
  for (int player = 0; player < 12; ++player)
    CHECK(std::abs(sampled[player] - exact[player]) < 0.06);
}

}  // namespace
}  // namespace netling
