#include "training/mutation.h"

#include <cmath>

#include "common/random.h"
#include "ops/linear.h"

namespace netling {

Mutator::Mutator(Network& network, const Recipe& recipe)
    : neurons_(network), parameters_(network.parameters()) {
  for (int layer = 1; layer < neurons_.layer_count(); ++layer) {
    for (int unit = 0; unit < neurons_.layer_size(layer); ++unit) {
      choices_.push_back(
          {{layer, unit}, static_cast<int>(neurons_.linear(layer).sources(unit).size())});
    }
  }
  configure(recipe);
}

void Mutator::configure(const Recipe& recipe) {
  l1_ = static_cast<float>(recipe.l1);
  l2_ = static_cast<float>(recipe.l2);
  best_loss_.reset();
}

void Mutator::forget() {
  best_loss_.reset();
  last_.reset();
}

float Mutator::step(const Executor& executor, const Pass& pass, float factor) {
  const auto measure = [&] {
    executor.forward(pass);
    return executor.answers.loss();
  };
  const auto& [neuron, source_count] = choices_[pass.step % std::ssize(choices_)];
  const ops::Linear& linear = neurons_.linear(neuron.layer);
  Random random(pass.seed, Stream::mutation, pass.step);

  Attempt mutation{.neuron = neuron, .loss_before = best_loss_ ? *best_loss_ : measure()};
  // 0 picks the bias, and n the n-th connection that is present.
  for (auto left = random.below(source_count + 1); left > 0;) {
    if (linear.connects(neuron.unit, ++mutation.source)) --left;
  }
  const bool is_bias = mutation.source < 0;
  float& value =
      parameters_[is_bias ? neurons_.bias_at(neuron) : neurons_.weight_at(neuron, mutation.source)];
  const auto penalty = [&](float weight) {
    return is_bias ? 0 : l1_ * std::abs(weight) + l2_ / 2 * weight * weight;
  };

  mutation.before = value;
  mutation.tried = value += factor * random.uniform(-1, 1);
  mutation.tried_loss = measure();
  mutation.kept = mutation.tried_loss + (penalty(mutation.tried) - penalty(mutation.before)) <
                  mutation.loss_before;
  if (!mutation.kept) value = mutation.before;
  last_ = mutation;
  return best_loss_.emplace(mutation.kept ? mutation.tried_loss : mutation.loss_before);
}

std::optional<Mutation> Mutator::last() const {
  if (!last_) return {};
  const auto& [neuron, source, before, tried, loss_before, tried_loss, kept] = *last_;
  std::optional<std::string> from;
  if (source >= 0) from = neurons_.id({neuron.layer - 1, source});
  return Mutation{neurons_.id(neuron), from, before, tried, loss_before, tried_loss, kept};
}

}  // namespace netling
