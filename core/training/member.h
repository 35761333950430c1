#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "training/curve_recorder.h"
#include "training/divergence_guard.h"
#include "training/earlier_settings.h"
#include "training/early_stopping.h"
#include "training/member_rows.h"
#include "training/trainer.h"
#include "training/training_data.h"

namespace netling {

/// What a checkpoint holds of a member, beside its tensors.
struct StoredMember {
  std::int64_t step = 0;
  std::int64_t epoch = 0;
  std::int64_t row = 0;
  std::int64_t examples = 0;
  bool done = false;
  std::string advice;  ///< Empty unless it diverged.
  std::optional<std::string> path;
  std::optional<std::string> remedy;
  std::int64_t measured_at = 0;
  History::Stored history;
  std::optional<EarlyStopping::State> early_stopping;
  NETLING_FIELDS(step, epoch, row, examples, done, advice, path, remedy, measured_at, history,
                 early_stopping)
};

/// One of a model's networks on its way from the first step to the last, by the model's recipe.
/// Members share nothing that changes, so each may advance on a thread of its own.
class Member {
 public:
  /// All three must outlive it. It refuses settings that cannot work.
  Member(Model& model, int index, const TrainingData& data, const MemberRows& rows);
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] bool is_active() const { return !is_done_ && !divergence_; }
  [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }
  [[nodiscard]] const Position& position() const { return trainer_.position(); }
  [[nodiscard]] Moment moment() const;
  [[nodiscard]] std::int64_t epochs() const { return epochs_; }
  /// The epoch whose weights early stopping has restored.
  [[nodiscard]] std::optional<std::int64_t> kept_epoch() const;
  [[nodiscard]] bool keeps_start() const { return is_done_ && stopping_ && !kept_epoch(); }
  [[nodiscard]] std::optional<Mutation> mutation() const { return trainer_.last_mutation(); }
  [[nodiscard]] std::vector<HistoryPoint> history() const;
  /// The latest of each value of the history.
  [[nodiscard]] HistoryPoint latest() const;

  /// Whether advance_to() has anything to do.
  [[nodiscard]] bool is_behind(std::int64_t step) const {
    return is_active() && (position().step < step || validation_due());
  }
  /// With `in_pieces` it returns early from a validation that takes more than a few milliseconds.
  void advance_to(std::int64_t step, bool in_pieces);
  /// As Trainer::trace().
  Trace trace(std::span<const Row> rows, bool apply);
  /// The network's tensors after the next step, which is not kept.
  std::vector<Tensor> preview_step();
  /// As Trainer::gradients().
  std::vector<Tensor> gradients(std::span<const Row> rows) { return trainer_.gradients(rows); }

  /// A step on one row of other examples. end_learning() follows the last of them.
  void learn(const Examples& examples, Row row);
  void end_learning();
  [[nodiscard]] Trainer& trainer() { return trainer_; }

  /// After weights were set by hand.
  void take_up_edits();
  /// Refuses live settings that cannot work, and changes nothing.
  void check(const Recipe& recipe);
  /// After the model's recipe changed from now on, which may end this member or reopen it.
  void take_up_recipe();
  void forget_divergence() { divergence_.reset(); }
  /// For what the loss does not show. Returns whether it diverged.
  bool diverge_if_overflowed();

  /// Appends the optimiser's state and the best weights to `tensors`.
  StoredMember store(std::vector<Tensor>& tensors) const;
  /// `tensors` has those and the network's own, all without the member's prefix.
  void resume(const StoredMember& stored, std::span<const Tensor> tensors);

 private:
  [[nodiscard]] Recipe settings() const;
  [[nodiscard]] double epoch() const { return moment().epoch; }
  [[nodiscard]] bool validation_due() const {
    return stopping_ && stopping_->awaits(position().epoch);
  }
  [[nodiscard]] std::int64_t steps_to_point() const;
  /// Steps until there is something to do besides training.
  [[nodiscard]] std::int64_t steps_to_pause() const;
  /// The point that the steps since the last one would make, without scores.
  [[nodiscard]] HistoryPoint open_point() const;

  Outcomes evaluate(std::span<const Row> rows);
  double probe_loss() { return evaluate(probe_).loss; }
  /// Does what follows some steps of mean loss `loss`, which began after `before` examples.
  void record(double loss, std::int64_t before, bool at_point);
  void add_point(bool is_last);
  void validate_some();
  void diverge();

  /// Gives the trainer the settings that hold now.
  void configure();
  /// The same after a jump to another position.
  void find_settings();
  /// The same after a change.
  void take_up_settings();
  /// Does what the recipe asks for at this position: ends, or changes the settings.
  void follow_recipe();
  void end_if_over();

  Model& model_;
  int index_;
  const TrainingData& data_;
  const MemberRows& rows_;
  Network& network_;
  double cost_;
  std::vector<Row> probe_;  // a few rows that show whether the weights are healthy

  Trainer trainer_;
  std::optional<EarlyStopping> stopping_;
  DivergenceGuard guard_;
  CurveRecorder curves_;

  std::size_t passed_ = 0;        // how many of the recipe's earlier settings have ended
  std::int64_t next_change_ = 0;  // in examples
  std::int64_t epochs_ = 0;
  Outcomes validated_;  // the rows done so far of the validation that follows an epoch
  bool is_done_ = false;
  std::optional<Divergence> divergence_;
};

}  // namespace netling
