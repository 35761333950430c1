#include "training/optimizer.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>

#include "ops/embedding_bag.h"

namespace netling {
namespace {

struct OptimizerType {
  const char* name;
  Update::Rule rule;
  // The settings that give β₁ and β₂. A rule has the state `mean` or `square` if it has these.
  const char* beta1 = nullptr;
  const char* beta2 = nullptr;
};

const OptimizerType& optimizer_type(const Settings& optimizer) {
  using enum Update::Rule;
  static constexpr auto table = std::to_array<OptimizerType>({
      {"sgd", descent},
      {"momentum", momentum, "momentum"},
      {"nesterov", nesterov, "momentum"},
      {"rmsprop", rms, nullptr, "smoothing"},
      {"adam", adam, "beta1", "beta2"},
      {"adamw", adam, "beta1", "beta2"},
  });
  for (const OptimizerType& type : table) {
    if (optimizer.type() == type.name) return type;
  }
  optimizer.refuse({"there is no gradient optimiser named \"", optimizer.type(), "\"."});
}

}  // namespace

Optimizer::Optimizer(const Graph& graph, Buffer& parameters, const Settings& recipe)
    : graph_(graph), updates_(graph.groups.size()) {
  const OptimizerType& type = optimizer_type(recipe["optimizer"]);
  const int size = divide_up(graph.learned_size(), 16) * 16;  // each block starts a cache line
  const int mean_size = type.beta1 != nullptr ? size : 0;
  state_.resize(mean_size + (type.beta2 != nullptr ? size : 0));
  update_.rule = type.rule;
  update_.parameters = parameters.data();
  if (type.beta1 != nullptr) update_.mean = state_.data();
  if (type.beta2 != nullptr) update_.square = state_.data() + mean_size;
  configure(recipe);
}

void Optimizer::configure(const Settings& recipe) {
  const Settings optimizer = recipe["optimizer"];
  const OptimizerType& type = optimizer_type(optimizer);
  if (type.rule != update_.rule) optimizer.refuse({"its type cannot change during a run."});
  const auto read = [&](const char* key) {
    return key != nullptr && optimizer.has(key) ? optimizer[key].precise() : 0;
  };
  beta1_ = {read(type.beta1)};
  beta2_ = {read(type.beta2)};
  update_.beta1 = static_cast<float>(beta1_.base);
  update_.beta2 = static_cast<float>(beta2_.base);
  update_.gain1 = static_cast<float>(1 - beta1_.base);
  update_.gain2 = static_cast<float>(1 - beta2_.base);
  update_.epsilon = epsilon_ = static_cast<float>(read("epsilon"));
  weight_decay_ = static_cast<float>(read("weightDecay"));
  update_.l1 = recipe["l1"].number();
  update_.l2 = recipe["l2"].number();
  clip_norm_ = recipe["clipNorm"].number();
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

void Optimizer::apply(std::span<float> gradients, bool after_fused) const {
  if (clip_norm_ > 0) clip(gradients);
  const Update* update = updates_.data();
  for (const ParameterGroup& group : graph_.groups) {
    if (group.is_sparse) {
      ops::update_tables(graph_, static_cast<int>(update - updates_.data()), *update, gradients,
                         after_fused);
      ++update;
      continue;
    }
    const int first = after_fused ? group.fused_end : group.first;
    (update++)->apply(first, gradients.data() + first, group.end - first);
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
