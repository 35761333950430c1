#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "common/tensor.h"
#include "model/recipe.h"
#include "network/network.h"

namespace netling {

/// Follows the validation loss from epoch to epoch, and keeps the weights that had the lowest.
class EarlyStopping {
 public:
  struct State {
    std::int64_t seen_epoch = 0;  ///< The last that observe() was told of.
    std::int64_t best_epoch = 0;  ///< 0 before the first.
    std::int64_t gain_epoch = 0;  ///< When the loss last fell by more than `min_delta`.
    double best_loss = std::numeric_limits<double>::max();
    double gain_loss = std::numeric_limits<double>::max();
    NETLING_FIELDS(seen_epoch, best_epoch, gain_epoch, best_loss, gain_loss)
  };

  /// With `from_start` the initial weights compete too, as epoch 0.
  explicit EarlyStopping(StoppingSettings settings, bool from_start = false)
      : settings_(settings), awaits_start_(from_start) {}

  [[nodiscard]] const State& state() const { return state_; }
  /// Whether observe() is still to be told of this epoch.
  [[nodiscard]] bool awaits(std::int64_t epoch) const {
    return awaits_start_ || state_.seen_epoch < epoch;
  }
  [[nodiscard]] bool out_of_patience() const {
    return state_.seen_epoch - state_.gain_epoch >= settings_.patience;
  }

  void observe(std::int64_t epoch, double loss, const Network& network);
  void restore_best(Network& network) const;
  /// Waits its full patience again from `epoch`, and keeps the best weights.
  void renew(std::int64_t epoch);

  /// The best weights, named `best.…`.
  [[nodiscard]] std::vector<Tensor> tensors() const { return with_prefix("best.", best_); }
  void resume(const State& state, std::span<const Tensor> tensors);

 private:
  StoppingSettings settings_;
  bool awaits_start_;
  State state_;
  std::vector<Tensor> best_;
};

}  // namespace netling
