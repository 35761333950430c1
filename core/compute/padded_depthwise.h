#pragma once

#include <span>

#include "compute/activations.h"
#include "compute/matrix.h"
#include "compute/thread_pool.h"

namespace netling {

/// A depthwise convolution of one image, with size / 2 zeros on each side, for weights that never
/// change. It pads a small block at a time, on the stack, and neighbouring sums share their loads.
class PaddedDepthwise {
 public:
  /// Of the image that it takes, and of its window.
  struct Sizes {
    int height = 0;
    int width = 0;
    int channels = 0;
    int size = 0;
    int stride = 0;

    [[nodiscard]] int output_height() const { return divide_up(height, stride); }
    [[nodiscard]] int output_width() const { return divide_up(width, stride); }
  };

  /// Whether it works for these sizes.
  [[nodiscard]] static bool takes(Sizes sizes);

  /// `weights` is [channels][size][size].
  PaddedDepthwise(Sizes sizes, std::span<const float> weights, std::span<const float> biases);

  /// Both images are [height][width][channels]. `activation` may be null.
  void apply(ThreadPool& pool, const float* image, const Activation* activation,
             float* output) const;

 private:
  Sizes sizes_;
  Buffer weights_;  // for each vector of channels: its biases, and then its weights
};

}  // namespace netling
