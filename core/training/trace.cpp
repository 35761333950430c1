#include "training/trace.h"

#include <algorithm>
#include <vector>

#include "ops/linear.h"

namespace netling {
namespace {

using Floats = std::vector<float>;

Floats traced_column(const Matrix& matrix, int rows, int column) {
  Floats values(rows);
  for (int row = 0; row < rows; ++row) values[row] = matrix.at(row, column);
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
  flow.output_gradient.data = ones.data();
  flow.input_gradients[0].data = slopes.data();
  Pass pass = network.pass();
  pass.rows = rows;
  network.graph().nodes[value].operation->backward(pass, flow);
  return slopes;
}

Json traced_layer(Network& network, const Neurons& neurons, int layer, const TracedStep& step) {
  const Graph& graph = network.graph();
  const ops::Linear& linear = neurons.linear(layer);
  const int rows = static_cast<int>(step.rows.size());
  // Without an activation, the layer's output is its sums.
  const Value output = graph.plan[neurons.index(layer)].value;
  const Flow& sums = step.executor.flow(neurons.sums(layer));
  const Flow& outputs = step.executor.flow(output);
  const bool passed_by = output > graph.loss_input();
  Buffer slopes = output != neurons.sums(layer)
                      ? find_slopes(network, output, outputs, rows)
                      : Buffer(static_cast<std::size_t>(rows) * sums.output.stride, 1);

  Json json;
  json["layer"] = neurons.index(layer);
  for (int unit = 0; unit < neurons.layer_size(layer); ++unit) {
    Json& neuron = json["neurons"].emplace_back();
    neuron["id"] = neurons.id({layer, unit});
    for (const char* key : {"activation", "combine"})
      neuron[key] = neurons.setting({layer, unit}, key);
    neuron["bias"] = traced_parameter(step, neurons.bias_at({layer, unit}));
    neuron["incoming"] = Json::array();
    for (const int source : linear.sources(unit)) {
      const int offset = neurons.weight_at({layer, unit}, source);
      Json& connection = neuron["incoming"].emplace_back();
      connection["from"] = neurons.id({layer - 1, source});
      connection["weight"] = traced_parameter(step, offset);
      Floats values = traced_column(sums.input(), rows, source);
      connection["input"] = values;
      for (float& value : values) value = linear.weighted_input(unit, value, step.before[offset]);
      connection["weightedInput"] = values;
    }
    const auto add = [&](const char* key, const Matrix& matrix) {
      neuron[key] = traced_column(matrix, rows, unit);
    };
    add("sum", sums.output);
    add("output", outputs.output);
    if (!passed_by) add("outputGradient", outputs.output_gradient);
    if (neurons.setting({layer, unit}, "activation") != "softmax") {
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
