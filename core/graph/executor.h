#pragma once

#include <cassert>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "graph/batch.h"
#include "graph/graph.h"
#include "graph/memory_plan.h"
#include "graph/passes.h"

namespace netling {

/// Runs a graph forward and backward on a batch, and owns all the memory that this takes.
class Executor {
 public:
  struct Options {
    int capacity = 0;  ///< In rows.
    int threads = 1;
    Passes passes{};
    /// Blocks, which must outlive the executor.
    std::span<float> parameters{};
    std::span<float> gradients{};
    bool trains = false;     ///< If not, it has no backward pass and takes no gradients.
    bool continues = false;  ///< As Sequences::is_continued.
  };

  /// Refuses more memory than the limit, before taking any.
  Executor(const Graph& graph, const Options& options);
  // Not inline, as the files that are built for speed would each hold a copy.
  Executor(Executor&& other) noexcept;
  ~Executor();

  [[nodiscard]] int capacity() const { return capacity_; }

  /// Loads one of the graph's inputs, and with it the bags. `examples` must outlive the passes.
  void load(ThreadPool& pool, const Examples& examples, std::span<const Row> rows,
            Value input = 0) const {
    assert(nodes_[input].inputs.empty() && std::ssize(rows) <= capacity_);
    assert(examples.shape.size() == nodes_[input].layout.shape.size());
    if (examples.windows != nullptr) return load_windows(examples, rows);
    if (examples.shape.is_sequence()) return load_sequences(examples, rows, values(input));
    load_inputs(pool, examples, rows, values(input));
    if (!bags_.empty()) load_bags(examples, rows);
  }

  /// For a graph with sequences: where those of the batch lie.
  [[nodiscard]] const Sequences& sequences() const { return *sequences_; }
  /// For a caller that writes a batch of sequences into values() itself.
  void set_lengths(std::span<const int> lengths, int earlier_steps = 0) const;
  /// Writes a value's first `rows` examples in PyTorch's order, and returns where they end. A
  /// sequence is filled up with zeros.
  float* copy_out(Value value, int rows, float* to) const {
    const Layout& layout = nodes_[value].layout;
    if (layout.shape.is_sequence()) return copy_sequences(value, rows, to);
    return netling::copy_out(values(value), layout, rows, to);
  }

  /// Runs the nodes up to where the loss starts.
  void forward(const Pass& pass) const {
    assert(pass.rows <= capacity_);
    if (sequences_) return run_on_steps(forward_, &Operation::forward, pass);
    for (const Step& step : forward_) step.operation->forward(pass, *step.flow);
  }
  /// Follows answers.loss(), and leaves each parameter's gradient, summed over its uses.
  void backward(const Pass& pass) const {
    if (sequences_) return run_on_steps(backward_, &Operation::backward, pass);
    for (const Step& step : backward_) step.operation->backward(pass, *step.flow);
  }
  /// Runs the output activation that forward() left out, if any. It may overwrite the sums.
  void finish(const Pass& pass) const {
    if (sequences_) return run_on_steps(finish_, &Operation::forward, pass);
    for (const Step& step : finish_) step.operation->forward(pass, *step.flow);
  }

  /// Sets every matrix to 0, which rids the padding of NaNs after a divergence.
  void clear();

  [[nodiscard]] const Flow& flow(Value value) const { return flows_[value]; }
  [[nodiscard]] const Matrix& values(Value value) const { return flows_[value].output; }

  Answers answers;

 private:
  struct Step {
    const Operation* operation = nullptr;
    const Flow* flow = nullptr;
  };

  using Direction = void (Operation::*)(const Pass&, const Flow&) const;

  /// `each` is the rows that one example has in it.
  [[nodiscard]] Matrix matrix_at(MemoryPlan::Place place, int stride, int each);
  void bind_sequences(const Options& options);
  void load_sequences(const Examples& examples, std::span<const Row> rows, const Matrix& to) const;
  void load_windows(const Examples& examples, std::span<const Row> rows) const;
  float* copy_sequences(Value value, int rows, float* to) const;
  void run_on_steps(std::span<const Step> steps, Direction direction, const Pass& pass) const;
  void bind_bags();
  void load_bags(const Examples& examples, std::span<const Row> rows) const;
  void bind_values(const MemoryPlan& plan, Value value);
  void bind_parameters(const Graph& graph, const Options& options, Value value,
                       std::vector<int>& uses_left);
  /// Appends a backward step that sums gradients, and gives its flow to fill in.
  Flow& add_sum();

  int capacity_;
  std::vector<Node> nodes_;
  Buffer memory_;
  std::span<Nonzeros::List> bags_;  // [input that is a bag][capacity_], in a workspace
  Sequences* sequences_ = nullptr;  // in a workspace, if any value is a sequence
  std::vector<Flow> flows_;         // for each node, and then for each sum of gradients
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::unique_ptr<SharedLists> lists_ = std::make_unique<SharedLists>();
  std::vector<Step> forward_;  // what each pass runs, in its order
  std::vector<Step> backward_;
  std::vector<Step> finish_;
};

}  // namespace netling
