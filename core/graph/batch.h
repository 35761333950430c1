#pragma once

// Bringing some rows of examples into an executor's matrices, and its values out of them.

#include <span>

#include "compute/matrix.h"
#include "compute/thread_pool.h"
#include "data/examples.h"
#include "graph/layout.h"
#include "graph/loss.h"

namespace netling {

/// Writes the inputs of `rows` to the first rows of `to`.
void load_inputs(ThreadPool& pool, const Examples& examples, std::span<const Row> rows,
                 const Matrix& to);

/// Writes `rows` examples in PyTorch's order, channel by channel, and returns where they end.
float* copy_out(const Matrix& values, const Layout& layout, int rows, float* to);

/// The right answers of a batch, against which the loss is taken.
class Answers {
 public:
  Answers() = default;
  /// `targets` is [outputs][rows], and `row_weights` has one for each row.
  Answers(Loss loss, Matrix outputs, Matrix gradient, Matrix targets, float* row_weights);

  /// `class_weights` has one weight for each class, or none.
  void load(const Examples& examples, std::span<const Row> rows,
            std::span<const float> class_weights = {});
  /// Says that the buffers no longer hold what was loaded.
  void forget() { evenly_weighted_ = 0; }

  /// The mean loss of the rows that were loaded. It also finds the gradient.
  [[nodiscard]] float loss() const { return type_->sum(input_); }
  [[nodiscard]] float target(int row, int output) const { return input_.targets.row(output)[row]; }

 private:
  const LossType* type_ = nullptr;
  LossInput input_;
  float* row_weights_ = nullptr;
  int evenly_weighted_ = 0;  // the number of rows that row_weights_ is evenly set for
};

}  // namespace netling
