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

/// Sums over steps that each have an answer.
struct StepTotals {
  double steps = 0;
  double loss = 0;
  double right = 0;  ///< The steps whose likeliest output is the answer.
};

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
  /// The same, also for windows of a text, whose loss is large enough for threads to share.
  [[nodiscard]] float loss(ThreadPool& pool) const {
    return are_choices_ ? choice_loss(pool) : loss();
  }
  /// For windows of a text.
  [[nodiscard]] StepTotals step_totals(ThreadPool& pool) const;
  [[nodiscard]] float target(int row, int output) const { return input_.targets.row(output)[row]; }

 private:
  void load_next_characters(const Examples& examples, std::span<const Row> rows);
  [[nodiscard]] float choice_loss(ThreadPool& pool) const;

  const LossType* type_ = nullptr;
  LossInput input_;
  float* row_weights_ = nullptr;
  int evenly_weighted_ = 0;  // the number of rows that row_weights_ is evenly set for
  // Whether the targets' first row has each step's right column. row_weights_ then takes its loss.
  bool are_choices_ = false;
};

}  // namespace netling
