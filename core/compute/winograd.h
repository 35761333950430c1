#pragma once

// The transforms of Winograd's F(4×4, 3×3) (Lavin and Gray, 2016). A tile of 4×4 sums of a 3×3
// convolution is Aᵀ[(G weights Gᵀ) ⊙ (Bᵀ inputs B)]A: 36 multiplications in place of 144. Over all
// channels, each of those 36 points is a matrix product.
//
// Transformed numbers are a `Strided` with a row for each point.

#include "compute/matrix.h"

namespace netling::winograd {

inline constexpr int tile_side = 4;
inline constexpr int points = 36;

/// Some tiles of a batch, which are counted along each row of each image in turn.
struct Tiles {
  int down = 0;  ///< In one image.
  int across = 0;
  int first = 0;
  int count = 0;
};

/// A batch's inputs, its sums or the gradients of either. Transformed, they are [tile][pitch].
struct Images {
  Strided rows;
  int height = 0;
  int width = 0;
  int pitch = 0;
  /// Stands for the pixels of a tile that lie past the edge: zeros to read, or room to write.
  float* outside = nullptr;
};

void transform_inputs(const Tiles& tiles, const Images& inputs, Strided transformed);
void write_sums(const Tiles& tiles, Strided transformed, const float* biases, const Images& sums);

// The backward passes of those two.
void transform_sum_gradient(const Tiles& tiles, const Images& gradient, Strided transformed);
void add_input_gradient(const Tiles& tiles, Strided transformed, const Images& gradient);

/// `weights` is [channels × 9][filters] in panels, and each point is `each`: [channels][filters].
void transform_weights(const float* weights, Panels each, Strided transformed);
/// Its backward pass.
void write_weight_gradient(Strided transformed, Panels each, float* gradient);

}  // namespace netling::winograd
