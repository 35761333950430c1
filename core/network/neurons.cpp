#include "network/neurons.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "common/limits.h"
#include "ops/linear.h"

namespace netling {
namespace {

float require_finite(float value) {
  if (!std::isfinite(value)) refuse(code::bad_argument, {"A weight or bias must be finite."});
  return value;
}

[[noreturn]] void refuse_layer(const LayerPlan& layer, const char* reason) {
  refuse_at(code::bad_argument, {layer.place()},
            {layer.type, reason, ", and only dense networks can be seen as neurons."});
}

}  // namespace

Neurons::Neurons(Network& network) : network_(network) {
  const Graph& graph = network.graph();
  assert(!graph.plan.empty());
  for (const LayerPlan* layer : all_layers(graph.plan)) {
    if (layer->output.is_image && layer->type != std::string_view("dropout")) {
      refuse_layer(*layer, " works on images");
    }
    if (graph.nodes.front().layout.shape.is_sequence()) refuse_layer(*layer, " works on sequences");
  }
  // For each value, the layer of neurons that it comes from.
  std::vector<int> origins(graph.nodes.size());
  for (Value value = graph.plan.front().first; value <= graph.last(); ++value) {
    const Node& node = graph.nodes[value];
    const std::string_view kind = node.operation ? node.operation->kind() : "";
    if (kind == "linear" || kind == "wiredLinear" || kind == "add") {
      Layer& layer = layers_.emplace_back(Layer{value, {}});
      for (const Value input : node.inputs) layer.sources.push_back(origins[input]);
      origins[value] = layer_count() - 1;
    } else if (node.inputs.size() == 1 &&
               node.layout.shape.size() == graph.nodes[node.inputs[0]].layout.shape.size()) {
      origins[value] = origins[node.inputs[0]];
    } else {
      refuse_layer(*layer_of(graph.plan, value), " is not made of neurons");
    }
  }
  if (layers_.empty()) refuse(code::bad_argument, {"This network has no dense layer."});
}

Value Neurons::outputs(int layer) const {
  const Graph& graph = network_.graph();
  const Value next = sums(layer) + 1;
  if (next > graph.last()) return sums(layer);
  const Node& node = graph.nodes[next];
  const bool activates = node.operation && node.inputs.front() == sums(layer) &&
                         !node.operation->activation_name(0).empty();
  return activates ? next : sums(layer);
}

const ops::Linear& Neurons::linear(int layer) const {
  assert(!only_adds(layer));
  return static_cast<const ops::Linear&>(*node(layer).operation);
}

const std::vector<int>& Neurons::path(int layer) const {
  return layer_of(network_.graph().plan, sums(layer))->path;
}

int Neurons::weight_at(Place neuron, int source) const {
  return network_.graph().parameters[node(neuron.layer).parameters[0]].at(neuron.unit, source);
}

int Neurons::bias_at(Place neuron) const {
  return network_.graph().parameters[node(neuron.layer).parameters[1]].at(neuron.unit);
}

int Neurons::layer_size(int layer) const {
  return (layer == 0 ? node(1).operation->input : node(layer).layout).shape.channels;
}

std::int64_t Neurons::connection_count() const {
  std::int64_t count = 0;
  for (int layer = 1; layer < layer_count(); ++layer) {
    for (int unit = 0; unit < layer_size(layer); ++unit) {
      count += only_adds(layer) ? 2 : std::ssize(linear(layer).sources(unit));
    }
  }
  return count;
}

std::string Neurons::id(Place neuron) const {
  if (neuron.layer == 0) return join({"x", neuron.unit + 1});
  if (neuron.layer + 1 == layer_count()) return join({"y", neuron.unit + 1});
  return join({"h", neuron.layer, ".", neuron.unit + 1});
}

Neurons::Place Neurons::find(std::string_view id) const {
  // The unit is the number at the end; then one id for each layer is left to try.
  int unit = 0;
  for (const char digit : id.substr(id.find_last_not_of("0123456789") + 1).substr(0, 9)) {
    unit = unit * 10 + (digit - '0');
  }
  for (int layer = 0; layer < layer_count(); ++layer) {
    const Place neuron{layer, unit - 1};
    if (unit >= 1 && unit <= layer_size(layer) && this->id(neuron) == id) return neuron;
  }
  const int last = layer_count() - 1;
  refuse(code::bad_argument, {"There is no neuron \"", id, "\". The ids run from x1 to ",
                              this->id({last, layer_size(last) - 1}), "."});
}

std::vector<Neurons::Connection> Neurons::incoming(Place neuron) const {
  std::vector<Connection> connections;
  if (neuron.layer == 0) return connections;
  const std::vector<int>& sources = layers_[neuron.layer - 1].sources;
  if (only_adds(neuron.layer)) {
    for (const int source : sources) connections.push_back({{source, neuron.unit}, neuron, 1});
    return connections;
  }
  for (const int unit : linear(neuron.layer).sources(neuron.unit)) {
    connections.push_back(
        {{sources.front(), unit}, neuron, network_.parameters()[weight_at(neuron, unit)]});
  }
  return connections;
}

std::vector<Neurons::Connection> Neurons::outgoing(Place neuron) const {
  std::vector<Connection> connections;
  for (int next = neuron.layer + 1; next < layer_count(); ++next) {
    for (const int source : layers_[next - 1].sources) {
      if (source != neuron.layer) continue;
      if (only_adds(next)) {
        connections.push_back({neuron, {next, neuron.unit}, 1});
        continue;
      }
      for (Place to{next, 0}; to.unit < layer_size(next); ++to.unit) {
        if (!linear(next).connects(to.unit, neuron.unit)) continue;
        connections.push_back({neuron, to, network_.parameters()[weight_at(to, neuron.unit)]});
      }
    }
  }
  return connections;
}

void Neurons::require_parameters(Place neuron) const {
  if (neuron.layer == 0 || !only_adds(neuron.layer)) return;
  refuse(code::bad_argument, {id(neuron), " only adds two paths, and has no weights or bias."});
}

float& Neurons::weight_of(std::string_view from, std::string_view to) const {
  const Place source = find(from);
  const Place target = find(to);
  require_parameters(target);
  if (target.layer == 0 || layers_[target.layer - 1].sources.front() != source.layer ||
      !linear(target.layer).connects(target.unit, source.unit)) {
    refuse(code::bad_argument, {"There is no connection from ", from, " to ", to, "."});
  }
  return network_.parameters()[weight_at(target, source.unit)];
}

float& Neurons::bias_of(Place neuron) const {
  if (neuron.layer == 0) refuse(code::bad_argument, {id(neuron), " is an input, and has no bias."});
  require_parameters(neuron);
  return network_.parameters()[bias_at(neuron)];
}

float Neurons::weight(std::string_view from, std::string_view to) const {
  return weight_of(from, to);
}

float Neurons::bias(std::string_view id) const { return bias_of(find(id)); }

void Neurons::set_weight(std::string_view from, std::string_view to, float weight) {
  weight_of(from, to) = require_finite(weight);
}

void Neurons::set_bias(std::string_view id, float bias) {
  bias_of(find(id)) = require_finite(bias);
}

std::string_view Neurons::activation(Place neuron) const {
  const Value value = outputs(neuron.layer);
  if (value == sums(neuron.layer)) return "linear";
  return network_.graph().nodes[value].operation->activation_name(neuron.unit);
}

std::string_view Neurons::combine(Place neuron) const {
  return only_adds(neuron.layer) ? "sum" : linear(neuron.layer).combine(neuron.unit);
}

Json Neurons::to_json() const {
  if (connection_count() > limits::viewed_connections) {
    refuse(code::over_limit,
           {"This network has ", connection_count(), " connections, and at most ",
            limits::viewed_connections, " can be listed."},
           {"Read its weights."});
  }
  const auto list = [&](const std::vector<Connection>& connections) {
    Json entries = Json::array();
    for (const Connection& connection : connections) {
      Json& entry = entries.emplace_back();
      entry["from"] = id(connection.from);
      entry["to"] = id(connection.to);
      entry["weight"] = connection.weight;
    }
    return entries;
  };
  Json layers;
  for (int layer = 0; layer < layer_count(); ++layer) {
    Json& entry = layers.emplace_back();
    entry["role"] = layer == 0 ? "input" : layer + 1 < layer_count() ? "hidden" : "output";
    if (layer > 0) {
      entry["layer"] = path(layer).front();
      for (const int index : std::span(path(layer)).subspan(1)) entry["inner"].push_back(index);
    }
    for (Place place{layer, 0}; place.unit < layer_size(layer); ++place.unit) {
      Json& neuron = entry["neurons"].emplace_back();
      neuron["id"] = id(place);
      if (layer > 0) {
        if (!only_adds(layer)) neuron["bias"] = bias_of(place);
        neuron["activation"] = activation(place);
        neuron["combine"] = combine(place);
      }
      neuron["incoming"] = list(incoming(place));
      neuron["outgoing"] = list(outgoing(place));
    }
  }
  return layers;
}

}  // namespace netling
