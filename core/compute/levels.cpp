#include "compute/levels.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstring>

#include "compute/matrix.h"
#include "compute/simd.h"

namespace netling {

void to_levels(std::span<const float> numbers, std::span<std::uint8_t> levels) {
  assert(numbers.size() == levels.size());
  // Calls `visit(some, at, count)` for each vector, of which the last is filled up with zeros.
  const auto each_vector = [numbers](auto visit) __attribute__((always_inline)) {
    std::size_t at = 0;
    for (; at + lanes <= numbers.size(); at += lanes) visit(simd::load(&numbers[at]), at, lanes);
    if (at == numbers.size()) return;
    simd::Vec last{};
    std::memcpy(&last, &numbers[at], (numbers.size() - at) * sizeof(float));
    visit(last, at, numbers.size() - at);
  };
  simd::Vec lowest{};
  simd::Vec highest = simd::splat(1);
  each_vector([&](simd::Vec some, std::size_t /*at*/, std::size_t /*count*/) {
    lowest = simd::min(lowest, some);
    highest = simd::max(highest, some);
  });
  const double least = std::min({lowest[0], lowest[1], lowest[2], lowest[3]});
  const double range = std::max({highest[0], highest[1], highest[2], highest[3]}) - least;
  const simd::Vec factor = simd::splat(static_cast<float>(255 / range));
  const simd::Vec shift = simd::splat(static_cast<float>(-least * 255 / range));
  // Adding 2²³ rounds a number, and leaves it in the low bits.
  const simd::Vec rounder = simd::all<0x1p23F>;
  using Bytes = std::uint8_t __attribute__((vector_size(16)));
  each_vector([&](simd::Vec some, std::size_t at, std::size_t count) {
    const auto bytes = std::bit_cast<Bytes>(simd::abs(some * factor + shift) + rounder);
    const auto low = __builtin_shufflevector(bytes, bytes, 0, 4, 8, 12);
    std::memcpy(&levels[at], &low, count);
  });
}

}  // namespace netling
