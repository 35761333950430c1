#pragma once

#include <cstddef>
#include <span>

namespace netling {

struct Nearest {
  std::size_t index = 0;
  float distance = 0;  ///< Squared.
};

/// Of `centres`, which are [centre][point.size()], the nearest to `point`.
Nearest find_nearest(std::span<const float> point, std::span<const float> centres);

}  // namespace netling
