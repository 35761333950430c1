#include "training/divergence_guard.h"

#include <algorithm>
#include <cmath>

#include "common/text.h"

namespace netling {
namespace {

/// A copy costs as much as training on 30 examples, or on 200 when it has to fetch the weights from
/// other threads.
constexpr std::int64_t examples_per_watched_copy = 16'384;
constexpr std::int64_t examples_per_unwatched_copy = 65'536;

}  // namespace

DivergenceGuard::DivergenceGuard(Trainer& trainer, std::optional<EarlyStopping>& stopping,
                                 bool watched)
    : trainer_(trainer),
      stopping_(stopping),
      interval_(watched ? examples_per_watched_copy : examples_per_unwatched_copy),
      kept_stopping_(stopping) {
  trainer.save(kept_);
}

bool DivergenceGuard::wants_offer() const {
  return trainer_.position().examples - offered_at_ >= std::min(offered_at_, interval_);
}

void DivergenceGuard::offer(double loss) {
  offered_at_ = trainer_.position().examples;
  if (!first_loss_) first_loss_ = loss;
  // Weights on their way to infinity are finite for a while, but no use to go back to.
  if (std::isfinite(loss) && loss <= 100 * (*first_loss_ + 1) && trainer_.is_finite()) {
    trainer_.save(kept_);
    kept_stopping_ = stopping_;
  }
}

void DivergenceGuard::go_back() {
  trainer_.restore(kept_);
  stopping_ = kept_stopping_;
  offered_at_ = trainer_.position().examples;
}

Divergence explain_divergence(std::int64_t step, std::int64_t kept_step,
                              std::optional<double> rate) {
  const std::string remedy =
      rate ? join({"Try a learning rate of ", *rate / 10,
                   " or lower, set clipNorm to 1, or standardise the inputs."})
           : "Scale them down.";
  return {
      join({"Training diverged: its numbers stopped being finite by step ", step,
            ", so the weights went back to step ", kept_step, ". ",
            rate ? "" : "The inputs or targets are too large for float32 arithmetic. ", remedy}),
      rate ? std::optional<std::string>("optimizer.learningRate") : std::nullopt, remedy};
}

}  // namespace netling
