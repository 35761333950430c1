#pragma once

#include <vector>

#include "compute/patches.h"
#include "network/builder.h"

namespace netling {

/// sum[y][x][filter] = bias[filter] + Σ weight[filter][channel][i][j] ×
/// input[y × stride + i − padding][x × stride + j − padding][channel]
extern const LayerType conv2d_type;

/// For each image, a product of its patches [positions][patch] and the weights [patch][filters].
class Conv2d : public Layer {
 public:
  Conv2d(Layout input, Shape result, const Settings& settings);

  void reserve(const Room& room) override;
  void forward(const Pass& pass, const Flow& flow) override;
  void backward(const Pass& pass, const Flow& flow) override;

 protected:
  /// The offset in the image of each patch whose sums are needed.
  [[nodiscard]] virtual std::vector<int> find_positions() const;
  /// Adds some images' ∂weights to `sums`, and their own gradients to the flow's.
  virtual void add_gradients(const Flow& flow, Piece images, float* sums);
  /// Sets ∂weights to the total of what add_gradients() gave for each group of images.
  virtual void sum_groups(const Pass& pass, Matrix sums, int groups) const;

  /// Writes one panel of an image's sums, at `count` positions from `first` on.
  void find_sums(const Pass& pass, const float* image, int panel, int first, int count,
                 Matrix sums) const;

  /// Calls `visit` with each weight's place in a block, and in a turned matrix.
  template <class Visit>
  void each_weight(Visit visit) const {
    for (int filter = 0; filter < panels_.columns; ++filter) {
      const int first = weights().at(filter);
      const int step = weights().stride(filter);
      const int turned = filter * turned_stride();
      for (int at = 0; at < panels_.depth; ++at) {
        visit(first + at * step, turned + turned_places_[at]);
      }
    }
  }

  [[nodiscard]] const Patches& patches() const { return patches_; }
  [[nodiscard]] const Panels& panels() const { return panels_; }
  [[nodiscard]] int position(int y, int x) const { return input.at(y * stride_, x * stride_); }
  [[nodiscard]] int group_size(int rows) const { return divide_up(rows, most_groups_); }
  [[nodiscard]] int turned_stride() const { return patches_.runs * patches_.run; }
  [[nodiscard]] int turned_size() const { return panels_.columns * turned_stride(); }
  /// During a backward pass that finds the images' gradients.
  [[nodiscard]] Matrix turned_weights() { return {turned_.data(), turned_stride()}; }
  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return pass.rows * std::int64_t{panels_.size()} * std::ssize(patches_.positions);
  }

 private:
  [[nodiscard]] const Parameter& weights() const { return parameters[0]; }
  [[nodiscard]] const Parameter& biases() const { return parameters[1]; }
  [[nodiscard]] int partial_size() const;
  void find_patches();

  int kernel_;
  int stride_;
  Panels panels_;
  int most_groups_ = 1;
  Patches patches_;
  std::vector<int> turned_places_;  // of each of a filter's weights
  Buffer turned_;
  Buffer partial_;
};

}  // namespace netling
