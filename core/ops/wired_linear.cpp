#include "ops/wired_linear.h"

#include <algorithm>
#include <utility>

#include "ops/radial_linear.h"

namespace netling::ops {

WiredLinear::WiredLinear(Layout input, std::vector<Neuron> neurons,
                         std::vector<std::vector<int>> connections)
    : Linear(input, static_cast<int>(neurons.size())),
      neurons_(std::move(neurons)),
      connections_(std::move(connections)) {
  for (int unit = 0; unit < std::ssize(neurons_); ++unit) {
    if (neurons_[unit].function) own_units_.push_back(unit);
  }
}

void WiredLinear::describe(const Attributes& attributes) const {
  for (const Neuron& neuron : neurons_) attributes.append("combine", neuron.combine);
  for (const std::vector<int>& sources : connections_) attributes.append("connections", sources);
}

Operation::Shared WiredLinear::specialised(bool /*passes_back*/) const {
  // Smaller layers gain little, and are the ones that the lean binary trains.
  constexpr int least_weights = 128;
  const auto is_radial = [](const Neuron& neuron) { return neuron.combine == "squaredDistance"; };
  const bool suits = panels().size() >= least_weights && connections_.empty() &&
                     std::ranges::all_of(neurons_, is_radial);
  return suits ? radial_linear(input, panels().columns) : nullptr;
}

std::unique_ptr<Workspace> WiredLinear::reserve(const Room& room) const {
  auto state = std::make_unique<WiredState>();
  prepare(*state, room);
  if (own_units_.empty()) return state;
  const auto rows = static_cast<std::size_t>(room.rows);
  state->weights.resize(input.pitch);
  state->inputs.resize(connections_.empty() ? 0 : rows * input.pitch);
  state->slopes.resize(2 * rows * input.pitch);
  state->masked_gradient.resize(rows * output.stride());
  return state;
}

WiredLinear::Gathered WiredLinear::gather(const Pass& pass, const Flow& flow, int unit) const {
  WiredState& state = flow.state<WiredState>();
  const int count =
      connections_.empty() ? input.shape.channels : static_cast<int>(connections_[unit].size());
  for (int at = 0; at < count; ++at) {
    state.weights[at] = flow.parameters[0][panels().index(source(unit, at), unit)];
  }
  Gathered gathered{std::span(state.weights).first(count), flow.input().top(pass.rows)};
  if (connections_.empty()) return gathered;
  gathered.inputs = {state.inputs.data(), input.pitch};
  for (int row = 0; row < pass.rows; ++row) {
    for (int at = 0; at < count; ++at) {
      gathered.inputs.row(row)[at] = flow.input().at(row, source(unit, at));
    }
  }
  return gathered;
}

void WiredLinear::forward(const Pass& pass, const Flow& flow) const {
  Linear::forward(pass, flow);
  for (const int unit : own_units_) {
    const Gathered neuron = gather(pass, flow, unit);
    const Strided sums = flow.output.block(0, pass.rows, unit, 1);
    neurons_[unit].function->forward(neuron.inputs, pass.rows, neuron.weights, sums);
    for (int row = 0; row < pass.rows; ++row) *sums.row(row) += flow.parameters[1][unit];
  }
}

void WiredLinear::backward(const Pass& pass, const Flow& flow) const {
  // The products see only the weighted sums' gradients, and the other neurons add theirs.
  Flow masked = flow;
  if (!own_units_.empty()) {
    masked.output_gradient = as_matrix(flow.state<WiredState>().masked_gradient, output.stride());
    std::copy_n(flow.output_gradient.top(pass.rows).data, pass.rows * output.stride(),
                masked.output_gradient.top(pass.rows).data);
    for (int row = 0; row < pass.rows; ++row) {
      for (const int unit : own_units_) masked.output_gradient.row(row)[unit] = 0;
    }
  }
  Linear::backward(pass, masked);
  for (const int unit : own_units_) backward_own(pass, flow, unit);
  constrain(flow.gradients[0]);
}

void WiredLinear::backward_own(const Pass& pass, const Flow& flow, int unit) const {
  WiredState& state = flow.state<WiredState>();
  const Gathered neuron = gather(pass, flow, unit);
  const int count = static_cast<int>(neuron.weights.size());
  const Strided by_input{state.slopes.data(), input.pitch};
  const Strided by_weight = by_input.from(pass.rows);
  neurons_[unit].function->slopes(neuron.inputs, pass.rows, neuron.weights, by_input, by_weight);

  float* const weight_gradient = state.weights.data();  // the gathered weights have served
  std::fill_n(weight_gradient, count, 0.0F);
  for (int row = 0; row < pass.rows; ++row) {
    const float gradient = flow.output_gradient.row(row)[unit];
    flow.gradients[1][unit] += gradient;
    for (int at = 0; at < count; ++at) weight_gradient[at] += gradient * by_weight.row(row)[at];
    if (flow.input_gradient().empty()) continue;
    for (int at = 0; at < count; ++at) {
      flow.input_gradient().row(row)[source(unit, at)] += gradient * by_input.row(row)[at];
    }
  }
  for (int at = 0; at < count; ++at) {
    flow.gradients[0][panels().index(source(unit, at), unit)] = weight_gradient[at];
  }
}

void WiredLinear::constrain(std::span<float> numbers) const {
  for (int unit = 0; unit < std::ssize(connections_); ++unit) {
    auto present = connections_[unit].begin();
    for (int from = 0; from < input.shape.channels; ++from) {
      if (present != connections_[unit].end() && *present == from) {
        ++present;
      } else {
        numbers[panels().index(from, unit)] = 0;
      }
    }
  }
}

bool WiredLinear::connects(int unit, int source) const {
  return connections_.empty() || std::ranges::binary_search(connections_[unit], source);
}

float WiredLinear::weighted_input(int unit, float value, float weight) const {
  if (!neurons_[unit].function) return Linear::weighted_input(unit, value, weight);
  float sum = 0;
  neurons_[unit].function->forward({&value, 1}, 1, {&weight, 1}, {&sum, 1});
  return sum;
}

}  // namespace netling::ops
