#include "training/optimizer.h"

#include <Eigen/Core>
#include <algorithm>
#include <cassert>
#include <cmath>

#include "ops/embedding_bag.h"
#include "training/muon.h"

namespace netling {
namespace {

Update::Rule rule_of(const OptimizerSettings& optimizer) {
  if (optimizer.beta2) return Update::Rule::adam;
  if (optimizer.smoothing) return Update::Rule::rms;
  if (!optimizer.momentum) return Update::Rule::descent;
  return optimizer.type == "nesterov" ? Update::Rule::nesterov : Update::Rule::momentum;
}

/// β₁ and β₂. A rule has the state `mean` or `square` if it has these.
std::optional<double> beta1_of(const OptimizerSettings& optimizer) {
  return optimizer.beta1 ? optimizer.beta1 : optimizer.momentum;
}
std::optional<double> beta2_of(const OptimizerSettings& optimizer) {
  return optimizer.beta2 ? optimizer.beta2 : optimizer.smoothing;
}

}  // namespace

Optimizer::Optimizer(const Graph& graph, Buffer& parameters, const Recipe& recipe)
    : graph_(graph), updates_(graph.groups.size()) {
  const bool has_mean = beta1_of(recipe.optimizer).has_value();
  const bool has_square = beta2_of(recipe.optimizer).has_value();
  const int size = divide_up(graph.learned_size(), 16) * 16;  // each block starts a cache line
  const int mean_size = has_mean ? size : 0;
  state_.resize(mean_size + (has_square ? size : 0));
  update_.rule = rule_of(recipe.optimizer);
  update_.parameters = parameters.data();
  if (has_mean) update_.mean = state_.data();
  if (has_square) update_.square = state_.data() + mean_size;
  if (recipe.optimizer.type == "muon") muon_ = Muon::create(graph);
  configure(recipe);
}

void Optimizer::configure(const Recipe& recipe) {
  const OptimizerSettings& optimizer = recipe.optimizer;
  assert(rule_of(optimizer) == update_.rule);
  if (muon_) muon_->configure(optimizer);
  beta1_ = {beta1_of(optimizer).value_or(0)};
  beta2_ = {beta2_of(optimizer).value_or(0)};
  update_.beta1 = static_cast<float>(beta1_.base);
  update_.beta2 = static_cast<float>(beta2_.base);
  update_.gain1 = static_cast<float>(1 - beta1_.base);
  update_.gain2 = static_cast<float>(1 - beta2_.base);
  update_.epsilon = epsilon_ = static_cast<float>(optimizer.epsilon.value_or(0));
  weight_decay_ = static_cast<float>(optimizer.weight_decay.value_or(0));
  update_.l1 = static_cast<float>(recipe.l1);
  update_.l2 = static_cast<float>(recipe.l2);
  clip_norm_ = static_cast<float>(recipe.clip_norm);
  for (std::size_t at = 0; at < updates_.size(); ++at) {
    const ParameterGroup& group = graph_.groups[at];
    Update& update = updates_[at] = update_;
    update.penalised = group.weights_end;
    update.l1 *= group.decay;
    update.l2 *= group.decay;
  }
}

double Optimizer::Power::to(std::int64_t wanted) {
  if (wanted < exponent) *this = {base};
  // Below this it no longer changes 1 − βⁿ, and it must not go on into the denormals.
  for (; exponent < wanted && value > 1e-20; ++exponent) value *= base;
  return value;
}

void Optimizer::prepare(std::int64_t step, float rate) {
  rate_ = rate;
  const ParameterGroup* group = graph_.groups.data();
  for (Update& update : updates_) {
    update.flushes = (step + 1) % Update::flush_interval == 0;
    update.rate = rate * group->rate;
    update.shrink = 1 - update.rate * weight_decay_ * group->decay;
    if (update.rule == Update::Rule::adam) {
      // Adam divides its state by 1 − βⁿ, as that starts at 0. Both fold into the rate and ε.
      const double root = std::sqrt(1 - beta2_.to(step + 1));
      update.rate = static_cast<float>(update.rate * root / (1 - beta1_.to(step + 1)));
      update.epsilon = static_cast<float>(epsilon_ * root);
    }
    ++group;
  }
}

void Optimizer::apply(ThreadPool& pool, std::span<float> gradients, bool after_fused) const {
  if (clip_norm_ > 0) clip(gradients);
  if (muon_) return muon_->apply(pool, updates_, rate_, gradients);
  const Update* update = updates_.data();
  for (const ParameterGroup& group : graph_.groups) {
    if (group.is_sparse) {
      ops::update_tables(graph_, static_cast<int>(update - updates_.data()), *update, gradients,
                         after_fused);
      ++update;
      continue;
    }
    const int first = after_fused ? group.fused_end : group.first;
    // Only a large remainder is worth its trip to another core: that of a network for sequences.
    const int count = group.end - first;
    pool.run({1, count, 1024, count}, [&](Piece piece) {
      update->apply(first + piece.first, gradients.data() + first + piece.first, piece.count());
    });
    ++update;
  }
}

void Optimizer::clip(std::span<float> gradients) const {
  auto vector = Eigen::VectorXf::MapAligned(gradients.data(), std::ssize(gradients));
  double norm = vector.norm();
  // Gradients that need clipping most are those whose squares overflow float32.
  if (std::isinf(norm)) norm = vector.cast<double>().norm();
  if (norm > clip_norm_) vector *= static_cast<float>(clip_norm_ / (norm + 1e-6));
}

std::span<float> Optimizer::block(float* start) const {
  return {start, start != nullptr ? static_cast<std::size_t>(graph_.learned_size()) : 0};
}

bool Optimizer::is_finite() const { return all_finite(state_); }

void Optimizer::read_state(std::vector<Tensor>& tensors) const {
  graph_.read(block(update_.mean), "optimizer.mean.", tensors);
  graph_.read(block(update_.square), "optimizer.square.", tensors);
}

void Optimizer::write_state(std::span<const Tensor> tensors) {
  Buffer state = state_;  // so that a refusal changes nothing
  const auto write = [&](const char* prefix, const float* start) {
    if (start != nullptr) graph_.write(tensors, prefix, block(&state[start - state_.data()]));
  };
  write("optimizer.mean.", update_.mean);
  write("optimizer.square.", update_.square);
  std::ranges::copy(state, state_.begin());
}

}  // namespace netling
