#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace netling {

/// What a generator is for. Each use of the seed has a stream of its own, so that changing one
/// (say, adding dropout) leaves the others (the split, the initial weights) as they were.
enum class Stream : std::uint8_t {
  split,
  folds,
  weights,
  shuffle,
  dropout,
  mutation,
  importance,
  other,
  members,
  augmentation,
  noise
};

/// SplitMix64, with distributions that give the same numbers under every standard library.
class Random {
 public:
  /// `index` tells apart the generators of one stream: a layer, an epoch or a step.
  explicit Random(std::uint64_t seed, Stream stream = Stream::other, std::uint64_t index = 0)
      : state_(mix(mix(seed * 256 + static_cast<std::uint64_t>(stream)) + index)) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15U); }

  /// A whole number in [0, bound).
  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((bits() >> 32) * bound) >> 32);
  }

  /// A number in [0, 1).
  float uniform() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }

  float uniform(float low, float high) { return low + (high - low) * uniform(); }

  /// Mean 0 and deviation 1, by the Box-Muller transform.
  float normal() {
    const float radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
  }

  template <class Item>
  void shuffle(std::span<Item> items) {
    for (auto left = static_cast<std::uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
  }

  std::uint64_t state_;
};

}  // namespace netling
