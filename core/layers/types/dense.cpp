#include <utility>

#include "layers/activations.h"
#include "layers/builder.h"
#include "layers/weights.h"
#include "ops/linear.h"
#include "ops/wired_linear.h"

namespace netling {
namespace {

std::vector<int> read_sources(const Settings& list, int inputs) {
  std::vector<bool> present(inputs);
  for (int at = 0; at < list.size(); ++at) {
    const int input = list[at].whole();
    if (input >= inputs) {
      list.refuse({"there is no input ", input, ". This layer has inputs 0 to ", inputs - 1, "."});
    }
    if (present[input]) list.refuse({"input ", input, " is listed twice."}, {"Remove one."});
    present[input] = true;
  }
  std::vector<int> sources;
  for (int input = 0; input < inputs; ++input) {
    if (present[input]) sources.push_back(input);
  }
  return sources;
}

Operation::Shared wired_linear(const Builder& builder, const Settings& settings, int units) {
  const Layout input = builder.layout();
  std::vector<ops::WiredLinear::Neuron> neurons(units);
  std::vector<std::vector<int>> connections(settings.has("connections") ? units : 0);
  for (int unit = 0; unit < units; ++unit) {
    const Settings combine = for_neuron(settings["combine"], unit, units);
    neurons[unit] = {std::string(combine.text()), builder.registry().input_function(combine)};
    if (connections.empty()) continue;
    connections[unit] =
        read_sources(for_neuron(settings["connections"], unit, units), input.shape.channels);
  }
  return std::make_shared<ops::WiredLinear>(input, std::move(neurons), std::move(connections));
}

void build_dense(Builder& builder, const Settings& settings) {
  builder.flatten();
  const Layout input = builder.layout();
  const int units = settings["units"].whole();
  Builder::require_room(settings, input.shape.with_units(units));
  const std::vector<int> parameters =
      weights_and_biases(builder, settings, {units, input.shape.channels});
  const bool is_wired = settings.has("connections") || settings["combine"].is_list() ||
                        builder.registry().input_function(settings["combine"]);
  const bool is_plain = !input.shape.is_sequence() && has_biases(settings);
  if (is_wired && !is_plain) {
    settings.refuse({"connections and combine are for layers with biases, on a list."},
                    {"Remove them."});
  }
  builder.apply(is_wired ? wired_linear(builder, settings, units)
                         : std::make_shared<ops::Linear>(input, units, has_biases(settings)),
                parameters);
}

}  // namespace

extern const LayerType dense_type{
    .name = "dense",
    .schema = R"({
  "description": "Neurons that each see every input. It flattens an image, and takes each step of a sequence alone.",
  "required": ["units"],
  "properties": {
    "units": {"type": "integer", "minimum": 1, "maximum": 100000, "examples": [8],
      "description": "The number of neurons."},
    "bias": {"type": "boolean", "advanced": true, "description": "With false, it has no biases."},
    "tied": {"type": "boolean", "advanced": true,
      "description": "With true, it shares the weights of the embedding layer."},
    "combine": {"default": "weightedSum", "advanced": true,
      "description": "How a neuron combines its inputs: one name, or one for each neuron.",
      "anyOf": [{"type": "string", "examples": ["weightedSum", "squaredDistance"]},
                {"type": "array", "items": {"type": "string"}}]},
    "connections": {"type": "array", "advanced": true,
      "description": "For each neuron, the inputs that it sees, counted from 0. All if absent.",
      "items": {"type": "array", "items": {"type": "integer", "minimum": 0, "maximum": 1e9}}}}})",
    .build = build_dense,
    .has_weights = true,
    .has_activation = true,
    .rank = 10,
};

}  // namespace netling
