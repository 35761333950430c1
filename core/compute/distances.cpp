#include "compute/distances.h"

#include <limits>

#include "compute/simd.h"

namespace netling {
namespace {

float squared_distance(std::span<const float> point, const float* other) {
  constexpr std::size_t width = sizeof(simd::Vec) / sizeof(float);
  simd::Vec sums{};
  std::size_t at = 0;
  for (; at + width <= point.size(); at += width) {
    const simd::Vec difference = simd::load(&point[at]) - simd::load(other + at);
    sums += difference * difference;
  }
  float sum = sums[0] + sums[1] + sums[2] + sums[3];
  for (; at < point.size(); ++at) sum += (point[at] - other[at]) * (point[at] - other[at]);
  return sum;
}

}  // namespace

Nearest find_nearest(std::span<const float> point, std::span<const float> centres) {
  Nearest nearest{0, std::numeric_limits<float>::infinity()};
  for (std::size_t index = 0; index < centres.size() / point.size(); ++index) {
    const float distance = squared_distance(point, &centres[index * point.size()]);
    if (distance < nearest.distance) nearest = {index, distance};
  }
  return nearest;
}

}  // namespace netling
