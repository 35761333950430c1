#include "compute/maths.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "compute/matrix.h"

using namespace netling;

namespace {

enum class Measure : bool { absolute, relative };

/// The largest error of a vector function against the C library's, in double, over a range.
double worst_error(simd::Vec (*function)(simd::Vec), double (*exact)(double), float low, float high,
                   Measure measure) {
  constexpr int points = 4001;
  double worst = 0;
  for (int point = 0; point <= points; ++point) {
    const float x = low + (high - low) * static_cast<float>(point) / points;
    const double error = std::abs(function(simd::splat(x))[point % lanes] - exact(x));
    worst = std::max(worst, measure == Measure::relative ? error / exact(x) : error);
  }
  return worst;
}

}  // namespace

// The bounds are a few roundings of a float, whose epsilon is 1.2e-7.
TEST_CASE("vector functions match the C library") {
  using enum Measure;
  CHECK(worst_error(simd::exp, [](double x) { return std::exp(x); }, -60, 88, relative) < 3e-7);
  CHECK(worst_error(
            simd::sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, -60, 60, relative) <
        4e-7);
  CHECK(worst_error(simd::tanh, [](double x) { return std::tanh(x); }, -12, 12, absolute) < 5e-7);
  CHECK(worst_error(
            simd::log1p_to_one, [](double x) { return std::log1p(x); }, 1e-20F, 1, relative) <
        3e-7);
  CHECK(worst_error(
            simd::normal_share, [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; },
            -12, 12, absolute) < 4e-7);
  CHECK(worst_error(
            simd::cos_of_turns, [](double x) { return std::cos(2 * std::numbers::pi * x); }, -30,
            30, absolute) < 5e-7);
}

TEST_CASE("vector functions stay finite at the extremes, and pass a NaN on") {
  const float huge = std::numeric_limits<float>::max();
  const simd::Vec extremes{-huge, huge, 0, std::numeric_limits<float>::quiet_NaN()};
  for (const auto function : {simd::exp, simd::sigmoid, simd::tanh, simd::normal_share}) {
    const simd::Vec result = function(extremes);
    for (int lane = 0; lane < 3; ++lane) CHECK(std::isfinite(result[lane]));
    CHECK(std::isnan(result[3]));
  }
}
