#include "layers/builder.h"

#include <algorithm>
#include <utility>

#include "common/limits.h"
#include "layers/activations.h"
#include "layers/augmentation.h"
#include "layers/bag_embeddings.h"
#include "layers/losses.h"
#include "layers/number_embeddings.h"
#include "layers/sequences.h"
#include "ops/rearrange.h"

namespace netling {

Graph lower(const Inputs& inputs, const Settings& recipe, const Registry& registry, int member) {
  const Shape input = inputs.shape;
  if (input.height < 1 || input.width < 1 || input.channels < 1) {
    refuse(code::bad_data, {"A network needs at least one input."});
  }
  const Settings layers = recipe["layers"];
  Builder::require_room(layers, input);
  Graph graph;
  Value first = graph.add_input(Layout::compact(input));
  graph.nodes[first].layout.choices = inputs.choices;
  if (recipe.has("augmentation")) first = augment_input(graph, first, recipe["augmentation"]);
  if (recipe.has("inputNoise")) first = add_input_noise(graph, first, recipe["inputNoise"]);
  if (inputs.first_blocks) first = inputs.first_blocks->append(graph, first);
  if (recipe.has("embeddings")) {
    first = embed_numbers(graph, first, inputs.numbers, recipe["embeddings"]["numbers"], member);
  }
  if (!inputs.bags.empty()) first = embed_bags(graph, first, inputs.bags);
  Builder(graph, first, registry, inputs.predicts_next).build(layers);

  const Settings last = layers[layers.size() - 1];
  if (graph.output().shape.is_image ||
      (graph.plan.back().parameters == 0 && last.type() != "dense")) {
    last.refuse({"the last layer gives the answer, which ", last.type(), " cannot do."},
                {"Add a dense layer after it."});
  }
  graph.loss = read_loss(recipe["loss"], last);
  for (const BagInput& bag : inputs.bags) {
    graph.plan.front().bag_cost += element_cost * bag.length * bag.embedding.width;
  }
  if (inputs.first_blocks) graph.plan.front().bag_cost += inputs.first_blocks->cost;
  graph.place_parameters();
  if (graph.training_floats() > limits::working_bytes / 4) {
    layers.refuse({"training these layers would take more than the limit of ",
                   limits::working_bytes >> 20, " MB."},
                  {"Use fewer inputs."}, code::over_limit);
  }
  return graph;
}

void Builder::build(const Settings& layers) {
  LayerPlan* const outer = layer_;
  const int outer_stream = stream_;
  const int count = layer_count_ += layers.size();
  if (layers.size() < 1 || count > limits::layers) {
    layers.refuse({"there are ", count, " layers."}, {"Give from 1 to ", limits::layers, "."},
                  layers.size() < 1 ? code::bad_recipe : code::over_limit);
  }
  for (int index = 0; index < layers.size(); ++index) {
    stream_ = count - layers.size() + index;
    LayerPlan layer{.output = {}, .first = graph_.last() + 1};
    if (outer != nullptr) layer.path = outer->path;
    layer.path.push_back(index);
    layer_ = &layer;
    if (outer == nullptr && index == layers.size() - 1 && layout().shape.is_sequence()) {
      pool_for_answer(*this);
    }
    build_layer(layers[index]);
    if (outer != nullptr) outer->parameters += layer.parameters;
    (outer != nullptr ? outer->layers : graph_.plan).push_back(std::move(layer));
  }
  layer_ = outer;
  stream_ = outer_stream;
}

void Builder::build_layer(const Settings& settings) {
  const std::span types = layer_types();
  const auto found = std::ranges::find(types, settings.type(), &LayerType::name);
  if (found == types.end()) settings.refuse({"there is no layer named \"", settings.type(), "\"."});
  const LayerType& type = **found;
  const bool was_image = layout().shape.is_image;
  if (graph_.nodes.front().layout.shape.is_sequence()) require_numbers(*this, settings);
  type.build(*this, settings);
  if (predicts_next_) require_causal(*this, settings, layer_->first);
  if (type.has_activation) activate(*this, settings["activation"]);
  if (parameter_count_ > limits::parameters) {
    settings.refuse({"with this layer the network has ", parameter_count_,
                     " parameters, and the limit is ", limits::parameters, "."},
                    {"Use fewer or smaller layers."}, code::over_limit);
  }
  layer_->type = type.name;
  layer_->output = layout().shape;
  layer_->value = value_;
  graph_.nodes[value_].is_kept = true;
  source_ = join({settings.place(), " (", type.name, ")"});
  if (was_image && !layout().shape.is_image) advice_ = join({"Move ", type.name, " after it."});
}

void Builder::apply(Operation::Shared operation, std::vector<int> parameters,
                    std::initializer_list<Value> others) {
  std::vector<Value> inputs{value_};
  for (const Value other : others) inputs.push_back(other);
  value_ = graph_.add(std::move(operation), std::move(inputs), std::move(parameters));
}

int Builder::parameter(std::string_view name, std::vector<int> shape, Parameter::Kind kind,
                       Initial initial) {
  Parameter added(join({layer_->name(), ".", name}), std::move(shape), kind, std::move(initial));
  if (kind != Parameter::Kind::statistics) {
    layer_->parameters += added.count();
    parameter_count_ += added.count();
  }
  return graph_.add_parameter(std::move(added));
}

void Builder::flatten() {
  const Layout image = layout();
  if (!image.shape.is_image) return;
  if (image.shape.pixels() > 1 && image.pitch > 1) return apply(ops::flatten(image));
  value_ = graph_.add_view(value_, Layout::aligned(Shape::flat(image.shape.size())));
}

void Builder::align() {
  if (layout() != Layout::aligned(layout().shape)) apply(ops::align(layout()));
}

void Builder::require_image(const Settings& settings, int side) const {
  const Shape shape = layout().shape;
  if (!shape.is_image) {
    settings.refuse(
        {settings.type(), " needs an image, but ", source_, " gives ", shape_in_words(shape), "."},
        {advice_});
  }
  if (shape.height < side || shape.width < side) {
    settings.refuse({settings.type(), " needs an image of at least ", side, "×", side, ", but ",
                     source_, " gives ", shape.height, "×", shape.width, "."},
                    {"Make its window smaller, or remove a layer before it."});
  }
}

void Builder::require_room(const Settings& settings, Shape shape) {
  // A batch is at least one vector of rows, and holds each number and its gradient.
  constexpr double most = double{limits::working_bytes} / (2 * lanes * sizeof(float));
  const double lists = static_cast<double>(shape.height) * shape.width * shape.rows();
  if (lists * (shape.channels + lanes - 1.0) <= most) return;
  if (shape.is_sequence()) {
    settings.refuse({"one example would take ", shape.steps, " steps of ", shape.channels,
                     " numbers here, and the limit is ", most, " numbers."},
                    {"Use shorter sequences or fewer units."}, code::over_limit);
  }
  settings.refuse({"one example would take ", shape.height, "×", shape.width, "×", shape.channels,
                   " numbers here, and the limit is ", most, "."},
                  {"Use smaller images, fewer filters or a stride."}, code::over_limit);
}

std::string shape_in_words(Shape shape) {
  if (shape.is_image) {
    return join({"an image of ", shape.height, "×", shape.width, "×", shape.channels});
  }
  return join({shape.channels, shape.channels == 1 ? " number" : " numbers",
               shape.is_sequence() ? " at each step" : ""});
}

}  // namespace netling
