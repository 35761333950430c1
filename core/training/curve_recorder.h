#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "tasks/task_type.h"
#include "training/history.h"

namespace netling {

/// Measures one network's training curves, on samples, and as often as costs little beside
/// training.
class CurveRecorder {
 public:
  using Evaluate = std::function<Outcomes(std::span<const Row> rows)>;

  /// `validation` is empty where early stopping measures those rows. `cost` is that of scoring a
  /// row, in multiply-adds.
  CurveRecorder(std::span<const Row> train, std::span<const Row> validation, double cost,
                bool watched, const TaskType& task, Evaluate evaluate);

  /// Gives every point or epoch its scores, where that is cheap for a run of so many epochs.
  void fill_if_small(std::int64_t epochs);
  /// Adds `point`, after `examples` in all, with scores if they are due or it is the last.
  void add_point(HistoryPoint point, std::int64_t examples, bool is_last);
  /// Puts the loss and score of validation rows into a point.
  void add_validation(HistoryPoint& point, const Outcomes& outcomes) const;
  /// Forgets what came after this position.
  void rewind(double epoch, std::int64_t examples);

  History history{1};
  std::int64_t measured_at = 0;  ///< In examples.

 private:
  [[nodiscard]] double sampled_rows() const;
  [[nodiscard]] bool is_due(double epoch, std::int64_t examples) const;

  std::span<const Row> train_;
  std::vector<Row> train_sample_;
  std::vector<Row> validation_sample_;
  double cost_;
  bool watched_;
  bool scores_every_point_ = false;
  bool scores_every_epoch_ = false;
  const TaskType& task_;
  Evaluate evaluate_;
};

}  // namespace netling
