#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/examples.h"
#include "network/graph.h"

namespace netling {

/// The buffers that carry some examples forward and backward through a network.
class Batch {
 public:
  enum class Purpose : std::uint8_t {
    predict,
    train,
    inspect,  ///< As train, but nothing is overwritten, so that every number can be read.
  };

  /// Has room for `capacity` rows. Refuses more memory than the limit, before taking any.
  Batch(const Graph& graph, int capacity, Purpose purpose, int threads);

  /// The floats that a batch needs for each row.
  static std::int64_t floats_per_row(const Graph& graph, Purpose purpose);

  [[nodiscard]] int capacity() const { return capacity_; }

  void load_inputs(ThreadPool& pool, const Examples& examples, std::span<const Row> rows);
  /// `class_weights` has one weight for each class, or none.
  void load_answers(const Examples& examples, std::span<const Row> rows,
                    std::span<const float> class_weights = {});

  /// Runs the stages up to where the loss starts.
  void forward(const Pass& pass) const {
    for (const Stage& stage : forward_) stage.layer->forward(pass, stage.flow);
  }
  /// The mean loss of the rows with answers loaded. It also finds the gradient.
  [[nodiscard]] float loss() const { return graph_.loss.type->sum(loss_); }
  void backward(const Pass& pass) const {
    for (const Stage& stage : backward_) stage.layer->backward(pass, stage.flow);
  }
  /// Runs the output activation that forward() left out, if any. It may overwrite the sums.
  void finish(const Pass& pass) const;

  /// Sets every buffer to 0, which rids the padding of NaNs after a divergence.
  void clear();

  [[nodiscard]] const Flow& flow(int stage) const { return stages_[stage].flow; }
  /// What the first `stages` stages give.
  [[nodiscard]] Matrix values_after(int stages) const {
    return stages == 0 ? stages_.front().flow.input : stages_[stages - 1].flow.output;
  }
  [[nodiscard]] Matrix outputs() const { return stages_.back().flow.output; }
  [[nodiscard]] float target(int row, int output) const { return loss_.targets.row(output)[row]; }

 private:
  struct Stage {
    Layer* layer = nullptr;
    Flow flow;
  };

  void order_stages(std::span<const Stage> stages, std::size_t first_learning, Purpose purpose);

  const Graph& graph_;
  int capacity_;
  Buffer memory_;
  std::vector<Stage> stages_;
  std::vector<Stage> forward_;  // what each pass runs, in its order
  std::vector<Stage> backward_;
  LossInput loss_;
  float* row_weights_ = nullptr;
  int evenly_weighted_ = 0;  // the number of rows that row_weights_ is evenly set for
};

}  // namespace netling
