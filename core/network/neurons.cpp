#include "network/neurons.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "common/limits.h"
#include "common/settings.h"
#include "layers/activations.h"
#include "ops/linear.h"

namespace netling {
namespace {

float require_finite(float value) {
  if (!std::isfinite(value)) refuse(code::bad_argument, {"A weight or bias must be finite."});
  return value;
}

}  // namespace

Neurons::Neurons(Network& network) : network_(network) {
  const Graph& graph = network.graph();
  const Settings layers(network.layers(), "layers");
  assert(layers.size() > 0);
  for (int index = 0; index < layers.size(); ++index) {
    if (graph.plan[index].output.is_image && layers[index].type() != "dropout") {
      layers[index].refuse({layers[index].type(),
                            " works on images, and only dense networks can be seen as neurons."},
                           {}, code::bad_argument);
    }
  }
  for (Value value = 0; value <= graph.last(); ++value) {
    const Node& node = graph.nodes[value];
    const Settings layer = layers[node.layer];
    if (node.inputs.size() > 1) {
      layer.refuse(
          {layer.type(), " joins two paths, and only a chain of layers can be seen as neurons."},
          {}, code::bad_argument);
    }
    if (layer.type() == "dense" && !node.parameters.empty()) sums_.push_back(value);
  }
  if (sums_.empty()) refuse(code::bad_argument, {"This network has no dense layer."});
}

const ops::Linear& Neurons::linear(int layer) const {
  return static_cast<const ops::Linear&>(*node(layer).operation);
}

int Neurons::weight_at(Place neuron, int source) const {
  return network_.graph().parameters[node(neuron.layer).parameters[0]].at(neuron.unit, source);
}

int Neurons::bias_at(Place neuron) const {
  return network_.graph().parameters[node(neuron.layer).parameters[1]].at(neuron.unit);
}

int Neurons::layer_size(int layer) const {
  return (layer == 0 ? linear(1).input : linear(layer).output).shape.channels;
}

std::int64_t Neurons::connection_count() const {
  std::int64_t count = 0;
  for (int layer = 1; layer < layer_count(); ++layer) {
    for (int unit = 0; unit < layer_size(layer); ++unit) {
      count += std::ssize(linear(layer).sources(unit));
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
  for (const int source : linear(neuron.layer).sources(neuron.unit)) {
    connections.push_back(
        {{neuron.layer - 1, source}, neuron, network_.parameters()[weight_at(neuron, source)]});
  }
  return connections;
}

std::vector<Neurons::Connection> Neurons::outgoing(Place neuron) const {
  std::vector<Connection> connections;
  const int next = neuron.layer + 1;
  for (int unit = 0; next < layer_count() && unit < layer_size(next); ++unit) {
    if (!linear(next).connects(unit, neuron.unit)) continue;
    connections.push_back(
        {neuron, {next, unit}, network_.parameters()[weight_at({next, unit}, neuron.unit)]});
  }
  return connections;
}

float& Neurons::weight_of(std::string_view from, std::string_view to) const {
  const Place source = find(from);
  const Place target = find(to);
  if (target.layer != source.layer + 1 ||
      !linear(target.layer).connects(target.unit, source.unit)) {
    refuse(code::bad_argument, {"There is no connection from ", from, " to ", to, "."});
  }
  return network_.parameters()[weight_at(target, source.unit)];
}

float& Neurons::bias_of(Place neuron) const {
  if (neuron.layer == 0) refuse(code::bad_argument, {id(neuron), " is an input, and has no bias."});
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

std::string_view Neurons::setting(Place neuron, std::string_view key) const {
  const Settings layer = Settings(network_.layers())[index(neuron.layer)];
  return for_neuron(layer[key], neuron.unit, layer_size(neuron.layer)).text();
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
    if (layer > 0) entry["layer"] = index(layer);
    for (Place place{layer, 0}; place.unit < layer_size(layer); ++place.unit) {
      Json& neuron = entry["neurons"].emplace_back();
      neuron["id"] = id(place);
      if (layer > 0) {
        neuron["bias"] = bias_of(place);
        for (const char* key : {"activation", "combine"}) neuron[key] = setting(place, key);
      }
      neuron["incoming"] = list(incoming(place));
      neuron["outgoing"] = list(outgoing(place));
    }
  }
  return layers;
}

}  // namespace netling
