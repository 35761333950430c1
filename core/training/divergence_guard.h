#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "training/early_stopping.h"
#include "training/trainer.h"

namespace netling {

/// Why a run stopped, in the parts of an Error.
struct Divergence {
  std::string message;
  std::optional<std::string> path{};
  std::optional<std::string> remedy{};
};

/// Keeps healthy weights for a network to go back to, when its numbers stop being finite.
class DivergenceGuard {
 public:
  /// The trainer's present state is the first that it keeps.
  DivergenceGuard(Trainer& trainer, std::optional<EarlyStopping>& stopping, bool watched);

  /// Whether it has yet to be offered anything.
  [[nodiscard]] bool is_new() const { return !first_loss_; }
  /// Whether enough has been learnt since the last offer to be worth a copy.
  [[nodiscard]] bool wants_offer() const;
  /// Keeps the present state, if it and its `loss` on a few rows are healthy.
  void offer(double loss);
  void go_back();

 private:
  Trainer& trainer_;
  std::optional<EarlyStopping>& stopping_;
  std::int64_t interval_;
  Trainer::Snapshot kept_;
  std::optional<EarlyStopping> kept_stopping_;
  std::optional<double> first_loss_;
  std::int64_t offered_at_ = 0;  // in examples
};

/// For a run that went back from `step` to `kept_step`. Without a `rate` to lower, the data alone
/// overflows.
Divergence explain_divergence(std::int64_t step, std::int64_t kept_step,
                              std::optional<double> rate);

}  // namespace netling
