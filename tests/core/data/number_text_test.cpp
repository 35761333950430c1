#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstdio>

#include "common/random.h"
#include "data/reading/numbers.h"

namespace netling {
namespace {

TEST_CASE("a fraction is written as printf writes it, at ties and powers of ten too") {
  Random random(5);
  for (int exponent = -45; exponent <= 10; ++exponent) {
    for (int round = 0; round < 60; ++round) {
      constexpr std::array edges{1.0, 9.9999999996, 9.9999995, 1.2345675, 2.5, 1.0000000001};
      const double start =
          round < 6 ? edges[round] : static_cast<double>(random.bits() >> 11) * 0x1p-50 - 4;
      const double number = start * std::pow(10.0, exponent);
      if (number == std::trunc(number)) continue;
      for (const int digits : {1, 4, 7, 9}) {
        std::array<char, 40> expected{};
        std::snprintf(expected.data(), expected.size(), "%.*g", digits, number);
        REQUIRE(number_text(number, digits) == expected.data());
      }
    }
  }
}

}  // namespace
}  // namespace netling
