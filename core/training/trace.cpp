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

Json traced_parameter(const TracedStep& step, int offset) {
  Json json;
  json["before"] = step.before[offset];
  json["gradient"] = step.gradients[offset];
  json["after"] = step.after[offset];
  return json;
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

/// What a neuron that only adds has in place of a weight or bias.
Json traced_constant(float value) {
  Json json;
  json["before"] = value;
  json["gradient"] = 0;
  json["after"] = value;
  return json;
}

Json traced_connections(const Neurons& neurons, Neurons::Place place, const TracedStep& step) {
  const Flow& sums = step.executor.flow(neurons.sums(place.layer));
  const bool only_adds = neurons.only_adds(place.layer);
  Json connections = Json::array();
  for (const Neurons::Connection& one : neurons.incoming(place)) {
    const Matrix& inputs = sums.inputs[only_adds ? connections.size() : 0];
    Floats values = traced_column(inputs, static_cast<int>(step.rows.size()), one.from.unit);
    Json& connection = connections.emplace_back();
    connection["from"] = neurons.id(one.from);
    connection["weight"] = traced_constant(1);
    connection["input"] = values;
    if (!only_adds) {
      const int offset = neurons.weight_at(place, one.from.unit);
      connection["weight"] = traced_parameter(step, offset);
      for (float& value : values) {
        value = neurons.linear(place.layer).weighted_input(place.unit, value, step.before[offset]);
      }
    }
    connection["weightedInput"] = values;
  }
  return connections;
}

Json traced_layer(Network& network, const Neurons& neurons, int layer, const TracedStep& step) {
  const int rows = static_cast<int>(step.rows.size());
  const Value output = neurons.outputs(layer);
  const Flow& sums = step.executor.flow(neurons.sums(layer));
  const Flow& outputs = step.executor.flow(output);
  const bool passed_by = output > network.graph().loss_input();
  Buffer slopes = output != neurons.sums(layer)
                      ? find_slopes(network, output, outputs, rows)
                      : Buffer(static_cast<std::size_t>(rows) * sums.output.stride, 1);

  Json json;
  neurons.describe_place(layer, json);
  for (int unit = 0; unit < neurons.layer_size(layer); ++unit) {
    const Neurons::Place place{layer, unit};
    Json& neuron = json["neurons"].emplace_back();
    neuron["id"] = neurons.id(place);
    neuron["activation"] = neurons.activation(place);
    neuron["combine"] = neurons.combine(place);
    neuron["bias"] = neurons.only_adds(layer) ? traced_constant(0)
                                              : traced_parameter(step, neurons.bias_at(place));
    neuron["incoming"] = traced_connections(neurons, place, step);
    const auto add = [&](const char* key, const Matrix& matrix) {
      neuron[key] = traced_column(matrix, rows, unit);
    };
    add("sum", sums.output);
    add("output", outputs.output);
    if (!passed_by) add("outputGradient", outputs.output_gradient);
    if (neurons.activation(place) != "softmax") {
      add("slope", as_matrix(slopes, sums.output.stride));
    }
    add("sumGradient", sums.output_gradient);
  }
  return json;
}

}  // namespace

Json describe_step(Network& network, const TracedStep& step) {
  const Neurons neurons(network);
  Json json;
  for (int row = 0; row < std::ssize(step.rows); ++row) {
    json["rows"].push_back(step.rows[row]);
    const float* const inputs = step.executor.flow(neurons.sums(1)).input().row(row);
    json["inputs"].push_back(Floats(inputs, inputs + neurons.layer_size(0)));
    Floats targets(network.output_size());
    for (int at = 0; at < network.output_size(); ++at)
      targets[at] = step.executor.answers.target(row, at);
    json["targets"].push_back(targets);
  }
  for (int layer = 1; layer < neurons.layer_count(); ++layer) {
    json["layers"].push_back(traced_layer(network, neurons, layer, step));
  }
  return json;
}

}  // namespace netling
