#pragma once

#include <cstddef>
#include <span>

#include "compute/product.h"

namespace netling {

/// A product in which (left − right)² takes the place of left × right.
void sum_squared_differences(Strided left, const Product& product);

struct Nearest {
  std::size_t index = 0;
  float distance = 0;  ///< Squared.
};

/// Of `centres`, which are [centre][point.size()], the nearest to `point`.
Nearest find_nearest(std::span<const float> point, std::span<const float> centres);

}  // namespace netling
