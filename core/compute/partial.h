#pragma once

// Vectors at the end of a run of numbers that has no padding, such as one head or one gate.

#include "compute/matrix.h"
#include "compute/simd.h"

namespace netling::simd {

/// A vector of which only the first `count` numbers are read. The others are 0.
[[gnu::always_inline]] inline Vec load_first(const float* from, int count) {
  if (count >= lanes) [[likely]]
    return load(from);
  return Vec{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
}

[[gnu::always_inline]] inline void store_first(float* to, int count, Vec vec) {
  if (count >= lanes) [[likely]]
    return store(to, vec);
  to[0] = vec[0];
  if (count > 1) to[1] = vec[1];
  if (count > 2) to[2] = vec[2];
}

}  // namespace netling::simd
