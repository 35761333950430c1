#pragma once

#include <vector>

#include "ops/conv2d.h"

namespace netling::ops {

/// A convolution whose backward pass takes one filter at a time, and visits only the patches whose
/// ∂sum is not 0. Its ∂weights are summed as transposed matrices.
class ListedConv2d : public Conv2d {
 protected:
  explicit ListedConv2d(const Conv2d& plain) : Conv2d(plain) {}

  struct alignas(64) ThreadLists {
    Nonzeros lists;
  };
  struct ListedState : State {
    std::vector<ThreadLists> by_thread;
  };

  void prepare(ListedState& state, const Room& room, std::vector<int> positions) const;

  /// Lists one filter's ∂sums at some output pixels, by where their patches lie in the batch.
  virtual void list_gradients(Nonzeros& lists, int filter, const Flow& flow, Piece images,
                              int first, int end) const = 0;

 private:
  [[nodiscard]] int gradient_size() const final { return transposed_size(); }
  void add_gradients(const Flow& flow, Piece images, float* sums) const final;
  void set_weight_gradient(const Flow& flow, float* total) const final;
};

}  // namespace netling::ops
