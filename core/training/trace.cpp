#include "training/trace.h"

#include <algorithm>
#include <vector>

#include "ops/linear.h"

namespace netling {
namespace {

using Floats = std::vector<float>;

/// Zeros for a gradient that is not found, as nothing before it learns.
Floats traced_column(const Matrix& matrix, int rows, int column) {
  Floats values(rows);
  for (int row = 0; row < rows && !matrix.empty(); ++row) values[row] = matrix.at(row, column);
  return values;
}

TracedParameter traced_parameter(const TracedStep& step, int offset) {
  return {step.before[offset], step.gradients[offset], step.after[offset]};
}

/// ∂output/∂sum of an activation: its own backward pass, given a gradient of 1.
Buffer find_slopes(Network& network, Value value, Flow flow, int rows) {
  const Buffer::size_type size = static_cast<std::size_t>(padded(rows)) * flow.output.stride;
  Buffer ones(size, 1);
  Buffer slopes(size);
  flow.output_gradient = as_matrix(ones, flow.output.stride);
  flow.input_gradients[0] = as_matrix(slopes, flow.output.stride);
  Pass pass = network.pass();
  pass.rows = rows;
  network.graph().nodes[value].operation->backward(pass, flow);
  return slopes;
}

std::vector<TracedConnection> traced_connections(const Neurons& neurons, Neurons::Place place,
                                                 const TracedStep& step) {
  const Flow& sums = step.executor.flow(neurons.sums(place.layer));
  const bool only_adds = neurons.only_adds(place.layer);
  std::vector<TracedConnection> connections;
  for (const Neurons::Connection& one : neurons.incoming(place)) {
    const Matrix& inputs = sums.inputs[only_adds ? connections.size() : 0];
    const Floats values = traced_column(inputs, static_cast<int>(step.rows.size()), one.from.unit);
    connections.push_back({neurons.id(one.from), {.before = 1, .after = 1}, values, values});
    if (only_adds) continue;
    TracedConnection& connection = connections.back();
    connection.weight = traced_parameter(step, neurons.weight_at(place, one.from.unit));
    const ops::Linear& linear = neurons.linear(place.layer);
    for (float& value : connection.weighted_input) {
      value = linear.weighted_input(place.unit, value, connection.weight.before);
    }
  }
  return connections;
}

TracedLayer traced_layer(Network& network, const Neurons& neurons, int layer,
                         const TracedStep& step) {
  const int rows = static_cast<int>(step.rows.size());
  const Value output = neurons.outputs(layer);
  const Flow& sums = step.executor.flow(neurons.sums(layer));
  const Flow& outputs = step.executor.flow(output);
  const bool passed_by = output > network.graph().loss_input();
  Buffer slopes = output != neurons.sums(layer)
                      ? find_slopes(network, output, outputs, rows)
                      : Buffer(static_cast<std::size_t>(rows) * sums.output.stride, 1);

  TracedLayer traced;
  const std::vector<int>& path = neurons.path(layer);
  traced.layer = path.front();
  if (path.size() > 1) traced.inner.emplace(path.begin() + 1, path.end());
  for (Neurons::Place place{layer, 0}; place.unit < neurons.layer_size(layer); ++place.unit) {
    const auto column = [&](const Matrix& matrix) {
      return traced_column(matrix, rows, place.unit);
    };
    TracedNeuron& neuron = traced.neurons.emplace_back();
    neuron.id = neurons.id(place);
    neuron.activation = neurons.activation(place);
    neuron.combine = neurons.combine(place);
    if (!neurons.only_adds(layer)) neuron.bias = traced_parameter(step, neurons.bias_at(place));
    neuron.incoming = traced_connections(neurons, place, step);
    neuron.sum = column(sums.output);
    neuron.output = column(outputs.output);
    if (!passed_by) neuron.output_gradient = column(outputs.output_gradient);
    if (neuron.activation != "softmax")
      neuron.slope = column(as_matrix(slopes, sums.output.stride));
    neuron.sum_gradient = column(sums.output_gradient);
  }
  return traced;
}

}  // namespace

Trace describe_step(Network& network, const TracedStep& step) {
  const Neurons neurons(network);
  Trace trace;
  for (int row = 0; row < std::ssize(step.rows); ++row) {
    trace.rows.push_back(static_cast<int>(step.rows[row]));
    const float* const inputs = step.executor.flow(neurons.sums(1)).input().row(row);
    trace.inputs.emplace_back(inputs, inputs + neurons.layer_size(0));
    Floats& targets = trace.targets.emplace_back(network.output_size());
    for (int at = 0; at < network.output_size(); ++at) {
      targets[at] = step.executor.answers.target(row, at);
    }
  }
  for (int layer = 1; layer < neurons.layer_count(); ++layer) {
    trace.layers.push_back(traced_layer(network, neurons, layer, step));
  }
  return trace;
}

}  // namespace netling
