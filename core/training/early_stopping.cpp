#include "training/early_stopping.h"

namespace netling {

void EarlyStopping::observe(std::int64_t epoch, double loss, const Network& network) {
  awaits_start_ = false;
  state_.seen_epoch = epoch;
  if (loss < state_.gain_loss - settings_.min_delta) {
    state_.gain_loss = loss;
    state_.gain_epoch = epoch;
  }
  if (loss < state_.best_loss) {
    state_.best_loss = loss;
    state_.best_epoch = epoch;
    best_ = network.tensors();
  }
}

void EarlyStopping::restore_best(Network& network) const {
  if (!best_.empty()) network.load(best_);
}

void EarlyStopping::renew(std::int64_t epoch) { state_.seen_epoch = state_.gain_epoch = epoch; }

void EarlyStopping::resume(const State& state, std::span<const Tensor> tensors) {
  state_ = state;
  best_ = under_prefix("best.", tensors);
  awaits_start_ = awaits_start_ && best_.empty();
}

}  // namespace netling
