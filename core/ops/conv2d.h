#pragma once

#include <vector>

#include "compute/patches.h"
#include "ops/convolution.h"

namespace netling::ops {

/// A convolution of one group. For each image, that is a product of its patches [positions][patch]
/// and the weights [patch][filters].
class Conv2d : public Convolution {
 public:
  Conv2d(Layout input, int filters, Window kernel) : Convolution(input, filters, kernel, 1) {}

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override;
  void forward(const Pass& pass, const Flow& flow) const override;

  [[nodiscard]] Shared specialised(bool passes_back) const override;
  [[nodiscard]] Shared with_max_pooling(Window window, Layout pooled) const override;

  /// The length of a filter's row of transposed weights.
  [[nodiscard]] int transposed_stride() const { return kernel().size * run(); }

 protected:
  struct State : Sums {
    Patches patches;
    std::vector<int> transposed_places;  // of each of a filter's weights
    std::vector<int> offsets;  // within a patch, of what each transposed weight multiplies
    Buffer transposed;         // the weights, for the images' gradients and for thin products
  };

  /// `positions` holds the offset in the image of each patch whose sums are needed.
  void prepare(State& state, const Room& room, std::vector<int> positions) const;
  void transpose_weights(const Flow& flow) const override;
  void add_gradients(const Flow& flow, Piece images, float* sums) const override;

  /// Comes before find_sums() in each pass.
  void begin_sums(const Flow& flow) const;
  /// Writes one panel of an image's sums, at `count` positions from `first` on.
  void find_sums(const Flow& flow, int image, int panel, int first, int count, Strided sums) const;

  /// Calls `visit` with each weight's place in its panels, and among the transposed weights.
  template <class Visit>
  void each_weight(const State& state, Visit visit) const {
    const Panels weights = panels();
    for (int filter = 0; filter < weights.columns; ++filter) {
      const int first = weights.index(0, filter);
      const int step = weights.step(filter);
      const int transposed = filter * transposed_stride();
      for (int at = 0; at < weights.depth; ++at) {
        visit(first + at * step, transposed + state.transposed_places[at]);
      }
    }
  }

  [[nodiscard]] int transposed_size() const { return panels().columns * transposed_stride(); }
  [[nodiscard]] Strided transposed_weights(State& state) const {
    return {state.transposed.data(), transposed_stride()};
  }

  bool is_thin_ = false;  ///< Whether its sums are thin products.

 private:
  /// The length of one row of a patch, in whole vectors.
  [[nodiscard]] int run() const { return padded(kernel().size * input.pitch); }
};

/// The convolution that suits these sizes. With several groups, `input` is aligned.
Operation::Shared conv2d(Layout input, int filters, Window kernel, int groups = 1);

}  // namespace netling::ops
