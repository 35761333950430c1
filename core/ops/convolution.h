#pragma once

#include <vector>

#include "graph/operation.h"

namespace netling::ops {

/// sum[y][x][filter] = bias[filter] + Σ weight[filter][channel][i][j] ×
/// input[y × stride + i][x × stride + j][channel]
///
/// The channels and the filters are cut into `groups` equal runs, and a filter reads only the
/// channels of its own. Its parameters are the weights and the biases.
///
/// This class has what the ways of working that out share: summing the parameters' gradients over
/// parts of the batch, in an order that threads cannot change.
class Convolution : public Operation {
 public:
  Convolution(Layout input, int filters, Window kernel, int groups);

  [[nodiscard]] std::string_view kind() const override { return "conv2d"; }
  void describe(const Attributes& attributes) const override;

  void backward(const Pass& pass, const Flow& flow) const final;

  [[nodiscard]] bool releases_output() const override { return true; }
  [[nodiscard]] bool applies_activations() const override { return true; }

  [[nodiscard]] Window kernel() const { return kernel_; }
  [[nodiscard]] int groups() const { return groups_; }
  /// Of the weights, [a group's channels × kernel × kernel][filters].
  [[nodiscard]] const Panels& panels() const { return panels_; }

 protected:
  struct Sums : Workspace {
    Buffer partial;  // for each part of the batch, ∂biases and then what add_gradients() sums
  };

  /// Lays the weights out for finding the input's gradient, once in each pass that does so.
  virtual void transpose_weights(const Flow& /*flow*/) const {}
  /// Adds some images' ∂weights to `sums`, in any layout of gradient_size() floats, and their own
  /// gradients to the flow's.
  virtual void add_gradients(const Flow& flow, Piece images, float* sums) const = 0;
  [[nodiscard]] virtual int gradient_size() const { return panels_.size(); }
  /// Sets ∂weights from the total of those sums.
  virtual void set_weight_gradient(const Flow& flow, float* total) const;

  /// The fewest images that are worth a part of their own.
  [[nodiscard]] virtual int least_images() const { return 1; }
  /// The multiply-adds of one image's forward pass.
  [[nodiscard]] virtual std::int64_t cost() const {
    return std::int64_t{panels_.size()} * output.shape.pixels();
  }

  void reserve_sums(Sums& sums, const Room& room) const;
  [[nodiscard]] int images_in_part(int rows) const;

  /// In an image, of the patch that gives this pixel,
  [[nodiscard]] int position(int y, int x) const {
    return input.at(y * kernel_.stride, x * kernel_.stride);
  }
  /// and of every patch.
  [[nodiscard]] std::vector<int> positions() const;
  /// Within a patch, of each number of its first `channels` channels, in the order of the weights.
  [[nodiscard]] std::vector<int> patch_numbers(int channels) const;

  /// Applies the activation that follows, if it is fused, to some pixels of one image.
  void activate(const Flow& flow, int image, int first, int count) const;

 private:
  [[nodiscard]] int partial_size() const;
  [[nodiscard]] int most_parts() const;

  Window kernel_;
  int groups_;
  Panels panels_;
};

}  // namespace netling::ops
