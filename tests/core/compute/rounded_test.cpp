#include "compute/rounded.h"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "common/random.h"

namespace netling {
namespace {

/// Checks each sum against doubles, within `tolerance` of the product of the two lengths.
void check_rounded(std::vector<float> inputs, const std::vector<float>& weights, int depth,
                   double tolerance, int threads = 1) {
  const int rows = static_cast<int>(inputs.size()) / depth;
  const int units = static_cast<int>(weights.size()) / depth;
  std::vector<float> sums(static_cast<std::size_t>(rows) * units);
  ThreadPool pool(threads);
  RoundedLinear(weights, std::vector<float>(units))
      .apply(pool, {inputs.data(), depth}, rows, nullptr, {sums.data(), units});
  int wrong = 0;
  for (int at = 0; at < rows * units; ++at) {
    double exact = 0;
    double input_squares = 0;
    double weight_squares = 0;
    for (int step = 0; step < depth; ++step) {
      const double input = inputs[at / units * depth + step];
      const double weight = weights[at % units * depth + step];
      exact += input * weight;
      input_squares += input * input;
      weight_squares += weight * weight;
    }
    const double bound = tolerance * std::sqrt(input_squares * weight_squares);
    wrong += std::abs(sums[at] - exact) <= bound ? 0 : 1;
  }
  CHECK_MESSAGE(wrong == 0, rows, " rows of ", depth, " for ", units, " units");
}

TEST_CASE("rounded products are near the exact ones, at any size and on threads") {
  Random random(3);
  const auto numbers = [&](int count, float size) {
    std::vector<float> all(count);
    for (float& number : all) number = size * random.normal();
    return all;
  };
  // Each rounding is off by 0.29 in 32,760, so a sum is by 1.3e-5. This is five times that.
  constexpr double tolerance = 6.5e-5;
  for (const int rows : {1, 2, 4, 5, 6, 11, 67}) {
    check_rounded(numbers(rows * 24, 1e6F), numbers(40 * 24, 1e-6F), 24, tolerance);
  }
  check_rounded(numbers(23 * 1536, 1), numbers(8 * 1536, 1), 1536, tolerance);
  check_rounded(numbers(2 * 512, 1), numbers(136 * 512, 1), 512, tolerance, 3);
}

TEST_CASE("rounded products do not overflow on the largest sums, and keep zeros") {
  constexpr int depth = 64;
  // One number, equal numbers, and zeros, each with both signs.
  std::vector<float> rows(8 * depth);
  rows[0] = 3;
  rows[depth + depth - 1] = -3;
  std::fill_n(&rows[2 * depth], depth, 7.0F);
  std::fill_n(&rows[3 * depth], depth, -7.0F);
  check_rounded(rows, rows, depth, 2 * 0.5 * std::sqrt(depth) / 32760);
}

}  // namespace
}  // namespace netling
