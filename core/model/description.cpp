#include "model/description.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "data/encoding/fitted_base.h"
#include "model/code_layer.h"
#include "model/model.h"
#include "model/pretrained.h"

namespace netling {
namespace {

/// Whether a value is an image with an even border, which only the convolution after it takes.
bool pads_convolution(const Graph& graph, Value value, const std::vector<int>& uses) {
  const auto is = [&](Value one, std::string_view kind) {
    return graph.nodes[one].operation && graph.nodes[one].operation->kind() == kind;
  };
  const Node& node = graph.nodes[value];
  return uses[value] == 1 && is(value, "pad") && is(value + 1, "conv2d") &&
         graph.nodes[value + 1].inputs.front() == value &&
         (node.layout.shape.width - node.operation->input.shape.width) % 2 == 0;
}

/// Whether a value is the sums that the recurrence after it takes, which elsewhere makes its own.
bool feeds_recurrence(const Graph& graph, Value value) {
  if (value == graph.last()) return false;
  const Operation::Shared& next = graph.nodes[value + 1].operation;
  return next && next->kind() == "recurrence";
}

/// Whether a node must be told how many steps each row has. The others never look past its end.
bool needs_lengths(const Encoder& encoder, const Node& node) {
  return encoder.shape().is_sequence() && node.operation && node.operation->looks_ahead();
}

const char* kind_of(Decoding::Step step) {
  switch (step) {
    case Decoding::Step::two_classes:
      return "twoClasses";
    case Decoding::Step::shares:
      return "shares";
    case Decoding::Step::unscale:
      return "unscale";
    case Decoding::Step::clamp:
      return "clamp";
    case Decoding::Step::label_temperature:
      return "labelTemperature";
    case Decoding::Step::mean:
      return "mean";
    case Decoding::Step::floor:
      return "floor";
    case Decoding::Step::temperature:
      break;
  }
  return "temperature";
}

/// The list of nodes, as it grows. A node is known by its place in it.
class Description {
 public:
  explicit Description(const Decoding& decoding) : decoding_(decoding) {}

  /// Appends a network, and gives its outputs.
  int add_network(const Graph& graph, int member) {
    places.clear();
    std::size_t inputs = 0;
    const std::vector<int> uses = Graph::count_uses(graph.nodes, &Node::inputs, graph.nodes.size());
    for (const Node& node : graph.nodes) {
      const auto value = static_cast<Value>(places.size());
      if (node.inputs.empty()) {
        places.push_back(input(inputs++, node.layout));
        const auto needs = [&](const Node& other) {
          return needs_lengths(decoding_.encoder(), other);
        };
        if (lengths_ < 0 && std::ranges::any_of(graph.nodes, needs)) {
          lengths_ = add("lengths", {}, Shape::flat(1));
        }
        continue;
      }
      std::vector<int> sources;
      for (const Value source : node.inputs) {
        sources.push_back(places[source]);
        if (graph.nodes[source].layout.is_bag) sources.push_back(places[source] + 1);
      }
      if (needs_lengths(decoding_.encoder(), node)) sources.push_back(lengths_);
      const std::string_view kind = node.is_view() ? "flatten" : node.operation->kind();
      // How numbers lie in memory means nothing elsewhere, and there a convolution pads by itself.
      if (kind == "align" || pads_convolution(graph, value, uses) ||
          feeds_recurrence(graph, value)) {
        places.push_back(sources.front());
        continue;
      }
      places.push_back(add(kind, sources, node.layout.shape));
      Json& entry = nodes.back();
      entry["member"] = member;
      entry["prefix"] = member_prefix(member);
      if (const LayerPlan* layer = layer_of(graph.plan, value)) entry["layer"] = layer->name();
      for (Value part = kind == "recurrence" ? value - 1 : value; part <= value; ++part) {
        for (const int parameter : graph.nodes[part].parameters) {
          entry["parameters"].push_back(graph.parameters[parameter].name);
        }
      }
      if (node.operation) node.operation->describe(Attributes(entry));
      if (kind == "conv2d") {
        const int given = nodes[sources.front()]["shape"].back();
        entry["padding"] = (node.operation->input.shape.width - given) / 2;
      }
    }
    return places.back();
  }

  /// Appends the frozen blocks of a base, whose features the networks then take as their input.
  void add_base(const Graph& graph, const FittedBase& base) {
    inputs_ = {add_network(graph, 0)};
    if (!base.mean.empty()) {
      inputs_ = {add("standardize", inputs_, base.features.shape)};
      nodes.back()["parameters"] = Json::array({feature_mean_name, feature_scale_name});
      nodes.back()["member"] = 0;
    }
    for (Json& node : nodes) {
      if (node.contains("member")) node["isBase"] = true;
    }
  }

  /// Appends steps of decoding, the first of which takes `sources`, and gives the last one's value.
  int add_steps(std::span<const Decoding::Step> steps, std::vector<int> sources) {
    const Encoder& encoder = decoding_.encoder();
    const std::size_t width = std::max(encoder.targets().size(), encoder.labels().size());
    for (const Decoding::Step step : steps) {
      sources = {add(kind_of(step), sources, Shape::flat(std::max(static_cast<int>(width), 1)))};
      const Attributes attributes(nodes.back());
      const bool tempers_labels = step == Decoding::Step::label_temperature;
      if (step == Decoding::Step::floor || tempers_labels)
        attributes.set("least", least_probability);
      if (step == Decoding::Step::temperature || tempers_labels) {
        attributes.set("temperature", decoding_.temperature());
      }
    }
    return sources.front();
  }

  int add(std::string_view kind, const std::vector<int>& sources, Shape shape) {
    Json& entry = nodes.emplace_back();
    entry["kind"] = kind;
    entry["inputs"] = sources;
    entry["shape"] = shape.sizes();
    entry["parameters"] = Json::array();
    return static_cast<int>(nodes.size()) - 1;
  }

  Json nodes = Json::array();
  std::vector<int> places;  ///< Of each value of the network that was added last.

 private:
  /// The encoder's operation that gives a graph's input of this position. Members share them.
  int input(std::size_t position, const Layout& layout) {
    if (position < inputs_.size()) return inputs_[position];
    if (layout.is_bag) {
      // A graph's bags come after its one dense input. Each is two nodes, one after the other.
      inputs_.push_back(static_cast<int>(nodes.size()));
      for (const char* kind : {"bagIndices", "bagWeights"}) {
        add(kind, {}, layout.shape);
        nodes.back()["column"] = bags_[position - 1].column;
      }
      return inputs_.back();
    }
    const bool is_table = !decoding_.encoder().columns().empty();
    const char* const kind = layout.choices > 0 ? "indices" : is_table ? "columns" : "arrays";
    inputs_.push_back(add(kind, {}, layout.shape));
    if (layout.choices > 0) nodes.back()["choices"] = layout.choices;
    return inputs_.back();
  }

  const Decoding& decoding_;
  std::vector<BagInput> bags_ = decoding_.encoder().inputs().bags;
  std::vector<int> inputs_;
  int lengths_ = -1;
};

}  // namespace

Json describe_model(std::span<const Graph* const> members, const Decoding& decoding,
                    const Decision& decision, const Graph& base) {
  Description description(decoding);
  if (!base.nodes.empty()) description.add_base(base, *decoding.encoder().base());
  std::vector<int> decoded;
  for (int member = 0; member < std::ssize(members); ++member) {
    const int outputs = description.add_network(*members[member], member);
    decoded.push_back(description.add_steps(decoding.member_steps(member), {outputs}));
  }
  const int answer = description.add_steps(decoding.joint_steps(), decoded);
  const Encoder& encoder = decoding.encoder();
  if (encoder.task() == Task::reconstruction) {
    const int code = description.places[code_layer(members[0]->plan).value];
    description.add("reconstruction", {answer, code}, members[0]->output().shape);
  }
  if (const std::size_t count = encoder.probability_names().size();
      encoder.labels().empty() && count > 0) {
    description.add("labels", {answer}, Shape::flat(static_cast<int>(count)));
    for (std::size_t label = 0; label < count; ++label) {
      description.nodes.back()["thresholds"].push_back(double{decision.threshold_of(label)});
    }
  } else if (count > 0) {
    description.add("label", {answer}, Shape::flat(1));
    if (decision.positive >= 0) description.nodes.back()["threshold"] = double{decision.threshold};
  }
  return std::move(description.nodes);
}

}  // namespace netling
