#pragma once

#include <vector>

#include "compute/patches.h"
#include "graph/operation.h"

namespace netling::ops {

/// sum[y][x][filter] = bias[filter] + Σ weight[filter][channel][i][j] ×
/// input[y × stride + i][x × stride + j][channel]
///
/// For each image, that is a product of its patches [positions][patch] and the weights
/// [patch][filters]. Its parameters are the weights and the biases.
class Conv2d : public Operation {
 public:
  Conv2d(Layout input, int filters, Window kernel);

  [[nodiscard]] std::string_view kind() const override { return "conv2d"; }
  void describe(const Attributes& attributes) const override { kernel_.describe(attributes); }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override;
  void forward(const Pass& pass, const Flow& flow) const override;
  void backward(const Pass& pass, const Flow& flow) const override;

  [[nodiscard]] bool releases_output() const override { return true; }
  [[nodiscard]] Shared with_max_pooling(Window window, Layout pooled) const override;

 protected:
  struct State : Workspace {
    Patches patches;
    std::vector<int> transposed_places;  // of each of a filter's weights
    Buffer transposed;                   // the weights, while the images' gradients are found
    Buffer partial;                      // the gradients of each group of images
  };

  /// `positions` holds the offset in the image of each patch whose sums are needed.
  void prepare(State& state, const Room& room, std::vector<int> positions) const;
  /// Adds some images' ∂weights to `sums`, and their own gradients to the flow's.
  virtual void add_gradients(const Flow& flow, Piece images, float* sums) const;
  /// Sets ∂weights to the total of what add_gradients() gave for each group of images.
  virtual void sum_groups(const Flow& flow, Strided sums, int groups) const;

  /// Writes one panel of an image's sums, at `count` positions from `first` on.
  void find_sums(const Flow& flow, int image, int panel, int first, int count, Strided sums) const;

  /// Calls `visit` with each weight's place in its panels, and among the transposed weights.
  template <class Visit>
  void each_weight(const State& state, Visit visit) const {
    for (int filter = 0; filter < panels_.columns; ++filter) {
      const int first = panels_.index(0, filter);
      const int step = panels_.step(filter);
      const int transposed = filter * transposed_stride();
      for (int at = 0; at < panels_.depth; ++at) {
        visit(first + at * step, transposed + state.transposed_places[at]);
      }
    }
  }

  [[nodiscard]] const Panels& panels() const { return panels_; }
  [[nodiscard]] int position(int y, int x) const {
    return input.at(y * kernel_.stride, x * kernel_.stride);
  }
  [[nodiscard]] int group_size(int rows) const { return divide_up(rows, most_groups()); }
  [[nodiscard]] int transposed_stride() const { return kernel_.size * run(); }
  [[nodiscard]] int transposed_size() const { return panels_.columns * transposed_stride(); }
  [[nodiscard]] Strided transposed_weights(State& state) const {
    return {state.transposed.data(), transposed_stride()};
  }
  [[nodiscard]] std::int64_t cost(const Pass& pass, const State& state) const {
    return pass.rows * std::int64_t{panels_.size()} * std::ssize(state.patches.positions);
  }

 private:
  /// The length of one row of a patch, in whole vectors.
  [[nodiscard]] int run() const { return padded(kernel_.size * input.pitch); }
  [[nodiscard]] int partial_size() const;
  [[nodiscard]] int most_groups() const;

  Window kernel_;
  Panels panels_;
};

}  // namespace netling::ops
