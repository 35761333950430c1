#include "network/layers/wired_dense.h"

#include <algorithm>

#include "network/layers/activation.h"

namespace netling {
namespace {

std::vector<int> read_sources(const Settings& list, int inputs) {
  std::vector<bool> present(inputs);
  for (int at = 0; at < list.size(); ++at) {
    const int input = list[at].whole();
    if (input >= inputs) {
      list.refuse({"there is no input ", input, ". This layer has inputs 0 to ", inputs - 1, "."});
    }
    if (present[input]) list.refuse({"input ", input, " is listed twice. Remove one."});
    present[input] = true;
  }
  std::vector<int> sources;
  for (int input = 0; input < inputs; ++input) {
    if (present[input]) sources.push_back(input);
  }
  return sources;
}

void grow(Buffer& buffer, int size) {
  buffer.resize(std::max(buffer.size(), static_cast<std::size_t>(size)));
}

}  // namespace

WiredDense::WiredDense(Layout input, const Settings& settings, const Registry& registry)
    : Dense(input, settings) {
  parameters[0].kind = Parameter::Kind::weights;  // the gradient is masked before the update
  const int units = output.shape.channels;
  for (int unit = 0; unit < units; ++unit) {
    functions_.push_back(registry.input_function(for_neuron(settings["combine"], unit, units)));
    if (functions_.back()) own_units_.push_back(unit);
    if (settings.has("connections")) {
      connections_.push_back(
          read_sources(for_neuron(settings["connections"], unit, units), input.shape.channels));
    }
  }
}

void WiredDense::reserve(const Room& room) {
  Dense::reserve(room);
  const int rows = room.rows;
  if (own_units_.empty()) return;
  grow(weights_, input.pitch);
  grow(inputs_, connections_.empty() ? 0 : rows * input.pitch);
  grow(slopes_, 2 * rows * input.pitch);
  grow(masked_gradient_, rows * output.stride());
}

WiredDense::Gathered WiredDense::gather(const Pass& pass, const Flow& flow, int unit) {
  const int count =
      connections_.empty() ? input.shape.channels : static_cast<int>(connections_[unit].size());
  for (int at = 0; at < count; ++at) {
    weights_[at] = pass.parameters[weights().at(unit, source(unit, at))];
  }
  Gathered gathered{{weights_.data(), static_cast<std::size_t>(count)}, flow.input};
  if (connections_.empty()) return gathered;
  gathered.inputs = {inputs_.data(), input.pitch};
  for (int row = 0; row < pass.rows; ++row) {
    for (int at = 0; at < count; ++at) {
      gathered.inputs.row(row)[at] = flow.input.row(row)[source(unit, at)];
    }
  }
  return gathered;
}

void WiredDense::forward(const Pass& pass, const Flow& flow) {
  Dense::forward(pass, flow);
  for (const int unit : own_units_) {
    const Gathered neuron = gather(pass, flow, unit);
    const Matrix sums = flow.output.from(0, unit);
    functions_[unit]->forward(neuron.inputs, pass.rows, neuron.weights, sums);
    for (int row = 0; row < pass.rows; ++row) *sums.row(row) += pass.parameters[biases().at(unit)];
  }
}

void WiredDense::backward(const Pass& pass, const Flow& flow) {
  // The products see only the weighted sums' gradients, and the other neurons add theirs.
  Flow masked = flow;
  if (!own_units_.empty()) {
    masked.output_gradient.data = masked_gradient_.data();
    std::copy_n(flow.output_gradient.data, pass.rows * output.stride(), masked_gradient_.data());
    for (int row = 0; row < pass.rows; ++row) {
      for (const int unit : own_units_) masked.output_gradient.row(row)[unit] = 0;
    }
  }
  Dense::backward(pass, masked);
  for (const int unit : own_units_) backward_own(pass, flow, unit);
  constrain(pass.gradients);
}

void WiredDense::backward_own(const Pass& pass, const Flow& flow, int unit) {
  const Gathered neuron = gather(pass, flow, unit);
  const int count = static_cast<int>(neuron.weights.size());
  const Matrix by_input{slopes_.data(), input.pitch};
  const Matrix by_weight = by_input.from(pass.rows);
  functions_[unit]->slopes(neuron.inputs, pass.rows, neuron.weights, by_input, by_weight);

  float* const weight_gradient = weights_.data();  // the gathered weights have served
  std::fill_n(weight_gradient, count, 0.0F);
  for (int row = 0; row < pass.rows; ++row) {
    const float gradient = flow.output_gradient.row(row)[unit];
    pass.gradients[biases().at(unit)] += gradient;
    for (int at = 0; at < count; ++at) weight_gradient[at] += gradient * by_weight.row(row)[at];
    if (flow.input_gradient.data == nullptr) continue;
    for (int at = 0; at < count; ++at) {
      flow.input_gradient.row(row)[source(unit, at)] += gradient * by_input.row(row)[at];
    }
  }
  for (int at = 0; at < count; ++at) {
    pass.gradients[weights().at(unit, source(unit, at))] = weight_gradient[at];
  }
}

void WiredDense::constrain(float* block) const {
  for (int unit = 0; unit < std::ssize(connections_); ++unit) {
    auto present = connections_[unit].begin();
    for (int from = 0; from < input.shape.channels; ++from) {
      if (present != connections_[unit].end() && *present == from) {
        ++present;
      } else {
        block[weights().at(unit, from)] = 0;
      }
    }
  }
}

bool WiredDense::connects(int unit, int source) const {
  return connections_.empty() || std::ranges::binary_search(connections_[unit], source);
}

float WiredDense::weighted_input(int unit, float value, float weight) const {
  if (!functions_[unit]) return Dense::weighted_input(unit, value, weight);
  float sum = 0;
  functions_[unit]->forward({&value, 1}, 1, {&weight, 1}, {&sum, 1});
  return sum;
}

}  // namespace netling
