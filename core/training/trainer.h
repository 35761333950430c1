#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/json.h"
#include "common/tensor.h"
#include "data/examples.h"
#include "model/recipe.h"
#include "network/network.h"
#include "training/mutation.h"
#include "training/optimizer.h"
#include "training/schedule.h"
#include "training/thread_choice.h"
#include "training/trace.h"

namespace netling {

/// Refuses a resolved recipe whose optimiser cannot train its layers.
void check_trainable(const Recipe& recipe);

/// How far training has come.
struct Position {
  std::int64_t step = 0;      ///< Steps taken.
  std::int64_t epoch = 0;     ///< Epochs completed.
  std::int64_t row = 0;       ///< Rows of the current epoch that are done.
  std::int64_t examples = 0;  ///< Rows done in all.
};

/// Takes training steps on a network. With `mutation`, a step is one change tried on all rows,
/// and so is an epoch. Every random choice follows from the seed and the position.
class Trainer {
 public:
  /// `class_weights` has one weight per class, or none. The network and the memory behind
  /// `examples` must outlive the trainer.
  [[gnu::cold]] Trainer(Network& network, const Examples& examples, std::span<const Row> rows,
                        const Recipe& recipe, std::span<const float> class_weights = {});

  /// Takes `steps` steps, across the ends of epochs. Returns the mean loss of their rows (with
  /// `mutation`, the best loss). If that stops being finite, it returns early with it.
  double advance(std::int64_t steps);

  /// A step of the optimiser on one row of other examples. It counts as no part of an epoch.
  /// With `averaging`, the network is left with a moving average of such steps' results.
  void learn(const Examples& examples, Row row, float rate);

  [[nodiscard]] const Position& position() const { return position_; }
  [[nodiscard]] int batch_size() const { return batch_size_; }
  [[nodiscard]] std::int64_t steps_per_epoch() const;
  [[nodiscard]] std::int64_t steps_left_in_epoch() const;
  /// The rate of the next step, after the schedule.
  [[nodiscard]] float learning_rate() const;

  /// Takes up changed settings from a resolved recipe, or changed weights, between steps. The
  /// optimiser's type stays. A refusal changes nothing.
  [[gnu::cold]] void configure(const Recipe& recipe);

  /// The next step's numbers: on `rows`, or on the next batch when
  /// there are none. With `apply` the step is taken, in place of the next batch's; without, nothing
  /// changes. A mutation is always judged on all rows.
  [[gnu::cold]] Trace trace(std::span<const Row> rows, bool apply);

  [[nodiscard]] std::optional<Mutation> last_mutation() const;

  /// With `averaging`, exchanges the network's weights and their moving average. A second call
  /// undoes it, and comes before the next step.
  void swap_average();
  /// Has the initial weights leave that average as slowly as any others. They are worth keeping.
  void average_from_start() { averages_from_start_ = true; }

  /// Makes that average the weights as they are now.
  void restart_average();

  /// Whether every weight is finite, and all of the optimiser's state.
  [[nodiscard]] bool is_finite() const;

  /// Weights, optimiser state and position in private layout: a plain copy, for going back to.
  struct Snapshot {
    Position position;
    std::vector<float> numbers;
  };
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

  /// The optimiser's state for a model file, named `optimizer.…`, and the moving average.
  [[nodiscard]] std::vector<Tensor> state() const;
  /// Goes on from what state() and position() gave, to the same bits as an unbroken run.
  void resume(std::span<const Tensor> state, const Position& position);

  /// The gradient of the mean loss of `rows`, named as the parameters are. Nothing changes.
  std::vector<Tensor> gradients(std::span<const Row> rows);

 private:
  [[nodiscard]] int row_count() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] int next_count() const;
  std::span<const Row> next_rows();
  Executor::Options executor_options(int capacity);
  /// An executor that holds `rows` and overwrites nothing, so that every number can be read.
  [[gnu::cold]] Executor inspect(std::span<const Row> rows);
  void load(Executor& executor, ThreadPool& pool, std::span<const Row> rows) const;
  Pass pass(int rows);
  float step(Pass& run);
  /// The optimiser's step on the rows that are loaded. Returns their loss.
  float descend(Pass& run, float rate);
  /// Returns the sum of their rows' losses.
  [[gnu::noinline]] double take_steps(std::int64_t steps);
  float find_gradients(const Executor& executor, const Pass& pass);
  void move_on();
  void update_average();
  /// How much of a moving average this step replaces, if it is `usual` in the long run.
  [[nodiscard]] float share_in_average(float usual) const;

  Network& network_;
  Examples examples_;
  std::vector<Row> rows_;
  std::vector<float> class_weights_;
  std::uint64_t seed_;
  Schedule schedule_;
  int batch_size_ = 0;
  bool shuffles_ = true;
  Position position_;
  float last_loss_ = 0;
  double cost_per_row_ = 0;  // of a forward pass, in multiply-adds
  ThreadChoice thread_choice_;

  std::optional<Optimizer> optimizer_;  // one of these two
  std::optional<Mutator> mutator_;
  Buffer gradients_;
  float averaging_;
  bool averages_from_start_ = false;
  Buffer average_;  // of the parameters that learn; empty without averaging
  Buffer lead_;     // how far ahead of the network's weights learn() has come; empty before that

  std::vector<Row> order_;
  std::int64_t ordered_epoch_ = -1;
  std::unique_ptr<Executor> executor_;
  bool holds_all_rows_ = false;  // so that the batch need not be loaded again
};

}  // namespace netling
