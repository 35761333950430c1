#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "training/member.h"
#include "training/progress.h"
#include "training/time_limit.h"

namespace netling {

/// A model's members in training, which may be one. It keeps them in step, on all threads.
class Ensemble {
 public:
  /// The model and the data must outlive it.
  Ensemble(Model& model, const TrainingData& data);
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;

  [[nodiscard]] const EnsembleRows& rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Member>>& members() const { return members_; }
  [[nodiscard]] Member& first() const { return *members_.front(); }
  /// The member that has come furthest, in epochs.
  [[nodiscard]] const Member& leader() const;

  [[nodiscard]] bool is_active() const;
  /// The step that all members have reached, apart from those that have stopped.
  [[nodiscard]] std::int64_t step() const { return slowest().position().step; }
  [[nodiscard]] const std::optional<Divergence>& divergence() const;
  [[nodiscard]] RunProgress progress() const;
  [[nodiscard]] std::vector<HistoryPoint> history() const;
  /// The mean of the epochs that early stopping kept.
  [[nodiscard]] Measure kept_epoch() const;

  /// The number of the loan (loans.h) that a member is away on, or 0 for one that trains here.
  [[nodiscard]] std::int64_t loan_of(int member) const { return loans_.at(member); }
  void set_loan(int member, std::int64_t loan) { loans_.at(member) = loan; }
  /// Trains all members here again, from where they were when they were lent.
  void recall() { loans_.assign(members_.size(), 0); }
  /// The step of the slowest member that is here and has not stopped.
  [[nodiscard]] std::optional<std::int64_t> step_here() const;

  /// Brings every member here to step `last`, as far as the time allows. Returns whether any had
  /// work.
  bool advance_to(std::int64_t last, const TimeLimit& limit);
  /// Looks at the clock after every step again, as steps may now take longer.
  void reset_pace() { pace_ = 1; }

 private:
  [[nodiscard]] const Member& slowest() const;

  EnsembleRows rows_;
  ThreadPool* pool_;
  std::vector<std::unique_ptr<Member>> members_;
  std::vector<std::int64_t> loans_;
  std::int64_t pace_ = 1;  // steps between looks at the clock
};

}  // namespace netling
