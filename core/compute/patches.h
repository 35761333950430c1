#pragma once

#include <vector>

#include "compute/matrix.h"
#include "compute/nonzeros.h"

namespace netling {

/// Where a convolution's patches lie in an image, so that they are never copied. Each row of a
/// patch is one run of memory. Transposed weights have a row for each filter, of those runs.
struct Patches {
  int runs = 0;
  int run = 0;                 ///< Its length, in whole vectors.
  int image_stride = 0;        ///< From one run to the next.
  std::vector<int> positions;  ///< Of each patch in the image.
  std::vector<int> numbers;    ///< Of each number within a patch, in the order of the weights.

  /// Adds ∂sums × transposed weights, which is [positions][patch], to where those patches lie.
  void add_product(Strided sum_gradient, int filters, Strided transposed_weights,
                   float* image_gradient) const;

  /// Both of a convolution's gradients, from each filter's list of ∂sums by the offset of their
  /// patch in `images`. An entry adds its patch to its filter's gradient and, unless
  /// `image_gradients` is null, its filter to its patch's.
  void add_listed(Nonzeros::Lists sum_gradient, int filters, float* images,
                  Strided transposed_gradient, Strided transposed_weights,
                  float* image_gradients) const;
};

}  // namespace netling
