#include "bases/base_builder.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <utility>

#include "ops/activation.h"
#include "ops/add.h"
#include "ops/conv2d.h"
#include "ops/layer_norm.h"
#include "ops/linear.h"
#include "ops/pad.h"
#include "ops/rearrange.h"

namespace netling {

void BaseBuilder::build(const BaseType& type, Blocks blocks) {
  assert(blocks.first >= 0 && blocks.first <= blocks.end && blocks.end <= type.blocks);
  for (block_ = blocks.first; block_ < blocks.end; ++block_) {
    if (layout() != Layout::aligned(layout().shape)) apply(ops::align(layout()));
    type.build_block(*this, block_);
  }
}

void BaseBuilder::apply(Operation::Shared operation, std::vector<int> parameters,
                        std::vector<Value> inputs) {
  if (inputs.empty()) inputs.push_back(value_);
  value_ = graph_.add(std::move(operation), std::move(inputs), std::move(parameters));
}

int BaseBuilder::parameter(std::string_view name, std::vector<int> shape, Parameter::Kind kind,
                           std::vector<float> values) {
  Parameter added(join({"base.", block_, ".", name}), std::move(shape), kind);
  if (published_ != nullptr) {
    assert(std::ssize(values) == added.count());
    tensors_.push_back({added.name, added.shape, std::move(values)});
  }
  return graph_.add_parameter(std::move(added));
}

void BaseBuilder::pass_over(std::string_view tensor) const {
  if (published_ != nullptr) published_->pass_over(tensor);
}

std::vector<float> BaseBuilder::take(std::string_view module, const char* name,
                                     const std::vector<int>& shape) const {
  if (published_ == nullptr) return {};
  return published_->take(join({module, ".", name}), shape);
}

std::vector<int> BaseBuilder::weights_and_biases(std::string_view part, std::vector<int> shape,
                                                 std::vector<float> weights,
                                                 std::vector<float> biases) {
  const int units = shape.front();
  const auto kind = shape.size() > 1 ? Parameter::Kind::weights : Parameter::Kind::unpenalised;
  return {
      parameter(join({part, ".weight"}), std::move(shape), kind, std::move(weights)),
      parameter(join({part, ".bias"}), {units}, Parameter::Kind::unpenalised, std::move(biases))};
}

/// It cannot be folded into a convolution that pads, as a zero there stands for the mean colour.
void BaseBuilder::standardise_colours() {
  constexpr std::array means{0.485F, 0.456F, 0.406F};
  constexpr std::array deviations{0.229F, 0.224F, 0.225F};
  std::vector<float> weights(3);
  std::vector<float> biases(3);
  for (int colour = 0; colour < 3; ++colour) {
    weights[colour] = 1 / deviations[colour];
    biases[colour] = -means[colour] / deviations[colour];
  }
  apply(ops::conv2d(layout(), 3, {1, 1}, 3),
        weights_and_biases("colours", {3, 1, 1, 1}, std::move(weights), std::move(biases)));
}

void BaseBuilder::convolve(std::string_view part, Filters filters, std::string_view module,
                           std::string_view batch_norm) {
  const auto [count, kernel, padding, groups] = filters;
  const std::vector shape{count, channels() / groups, kernel.size, kernel.size};
  std::vector<float> weights = take(module, "weight", shape);
  std::vector<float> biases =
      batch_norm.empty() ? take(module, "bias", {count}) : std::vector<float>(count);
  if (padding > 0) apply(ops::pad(layout(), 2 * padding));
  apply(ops::conv2d(layout(), count, kernel, groups),
        weights_and_biases(part, shape, std::move(weights), std::move(biases)));
  if (!batch_norm.empty()) fold_batch_norm(batch_norm);
}

void BaseBuilder::fold_batch_norm(std::string_view module) {
  if (published_ == nullptr) return;
  constexpr double epsilon = 1e-5;  // PyTorch's default
  const auto own = [&](const char* name) { return take(module, name, {channels()}); };
  const std::vector<float> weights = own("weight");
  const std::vector<float> biases = own("bias");
  const std::vector<float> means = own("running_mean");
  const std::vector<float> variances = own("running_var");
  pass_over(join({module, ".num_batches_tracked"}));
  for (int unit = 0; unit < channels(); ++unit) {
    const double factor = weights[unit] / std::sqrt(variances[unit] + epsilon);
    rescale(unit, factor, biases[unit] - factor * means[unit]);
  }
}

void BaseBuilder::scale_units(std::string_view tensor) {
  if (published_ == nullptr) return;
  const std::vector<float> factors = published_->take(tensor, {channels()});
  for (int unit = 0; unit < channels(); ++unit) rescale(unit, factors[unit], 0);
}

void BaseBuilder::rescale(int unit, double factor, double shift) {
  std::vector<float>& biases = tensors_.back().values;
  const std::span<float> weights = tensors_[tensors_.size() - 2].values;
  const std::size_t depth = weights.size() / biases.size();
  for (float& weight : weights.subspan(unit * depth, depth)) {
    weight = static_cast<float>(weight * factor);
  }
  biases[unit] = static_cast<float>(biases[unit] * factor + shift);
}

void BaseBuilder::linear(std::string_view part, int units,
                         std::initializer_list<std::string> modules) {
  const auto append = [](std::vector<float>& all, const std::vector<float>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  std::vector<float> weights;
  std::vector<float> biases;
  for (const std::string& module : modules) {
    append(weights, take(module, "weight", {units, channels()}));
    append(biases, take(module, "bias", {units}));
  }
  weights.shrink_to_fit();
  const int all = units * static_cast<int>(modules.size());
  apply(std::make_shared<ops::Linear>(layout(), all),
        weights_and_biases(part, {all, channels()}, std::move(weights), std::move(biases)));
}

void BaseBuilder::linear_of_convolution(std::string_view part, int units, std::string_view module) {
  std::vector<float> weights = take(module, "weight", {units, channels(), 1, 1});
  apply(std::make_shared<ops::Linear>(layout(), units),
        weights_and_biases(part, {units, channels()}, std::move(weights),
                           take(module, "bias", {units})));
}

void BaseBuilder::layer_norm(std::string_view part, std::string_view module, double epsilon) {
  const std::vector shape{channels()};
  std::vector<float> weights = take(module, "weight", shape);
  apply(ops::layer_norm(layout(), epsilon),
        weights_and_biases(part, shape, std::move(weights), take(module, "bias", shape)));
}

void BaseBuilder::activate(std::string_view name) {
  const std::span known = base_activations();
  const auto found = std::ranges::find(known, name, &NamedActivation::name);
  assert(found != known.end());
  // It lives for ever, so the pointer owns nothing.
  const std::shared_ptr<const Activation> function(std::shared_ptr<void>(), found->activation);
  apply(ops::activate(layout(), {std::string(name), function}));
}

void BaseBuilder::add(Value earlier) { apply(ops::add(layout()), {}, {value_, earlier}); }

}  // namespace netling
