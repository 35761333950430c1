#include "network/graph.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "common/limits.h"

namespace netling {
namespace {

/// Calls `visit(parameter, name)` for each parameter that lies within a block of `size`.
template <class Visit>
void each_named(const Layers& layers, std::size_t size, std::string_view prefix, Visit visit) {
  for (const auto& layer : layers) {
    for (const Parameter& parameter : layer->parameters) {
      if (std::cmp_greater_equal(parameter.offset, size)) continue;
      visit(parameter, join({prefix, "layers.", layer->index, ".", parameter.name}));
    }
  }
}

Builder start_building(Shape input, const Settings& recipe, const Registry& registry,
                       bool may_merge) {
  if (input.height < 1 || input.width < 1 || input.channels < 1) {
    refuse(code::bad_data, {"A network needs at least one input."});
  }
  Builder::require_room(recipe["layers"], input);
  return {input, registry, may_merge};
}

}  // namespace

Graph::Graph(Shape input, const Settings& recipe, const Registry& registry, bool may_merge)
    : Graph(start_building(input, recipe, registry, may_merge), recipe) {}

Graph::Graph(Builder builder, const Settings& recipe)
    : input(builder.layout()), loss(build(builder, recipe)) {
  place_parameters();
  if (training_floats() > limits::working_bytes / 4) {
    recipe["layers"].refuse({"training these layers would take more than the limit of ",
                             limits::working_bytes >> 20, " MB. Use fewer inputs."},
                            code::over_limit);
  }
}

Loss Graph::build(Builder& builder, const Settings& recipe) {
  const Settings list = recipe["layers"];
  if (list.size() < 1 || list.size() > limits::layers) {
    list.refuse({"there are ", list.size(), " layers. Give from 1 to ", limits::layers, "."},
                list.size() < 1 ? code::bad_recipe : code::over_limit);
  }
  std::int64_t total = 0;
  for (int index = 0; index < list.size(); ++index) {
    const std::size_t before = builder.layers.size();
    builder.build(list[index], index);
    std::int64_t count = 0;
    for (const auto& layer : std::span(builder.layers).subspan(before)) {
      for (const Parameter& parameter : layer->parameters) {
        if (parameter.kind != Parameter::Kind::statistics) count += parameter.count();
      }
    }
    total += count;
    if (total > limits::parameters) {
      list[index].refuse(
          {"with this layer the network has ", total, " parameters, and the limit is ",
           limits::parameters, ". Use fewer or smaller layers."},
          code::over_limit);
    }
    ends.push_back({static_cast<int>(builder.layers.size()), builder.layout()});
    plan.push_back({builder.layout().shape, count});
  }
  has_merged = builder.has_merged();
  layers = std::move(builder.layers);

  const Settings last = list[list.size() - 1];
  if (output().shape.is_image || plan.back().parameters == 0) {
    last.refuse({"the last layer gives the answer, which ", last.type(),
                 " cannot do. Add a dense layer after it."});
  }
  return {recipe["loss"], last};
}

void Graph::place_parameters() {
  int size = 0;
  for (std::size_t kind = 0; kind < ends_.size(); ++kind) {
    for (const auto& layer : layers) {
      for (Parameter& parameter : layer->parameters) {
        if (parameter.kind != static_cast<Parameter::Kind>(kind)) continue;
        parameter.offset = size;
        // Large ones come first, and keep their panels on whole cache lines.
        size += parameter.kind == Parameter::Kind::fused
                    ? divide_up(parameter.panels.size(), 16) * 16
                    : parameter.panels.size();
      }
    }
    ends_[kind] = size;
  }
}

void Graph::read(std::span<const float> block, std::string_view prefix,
                 std::vector<Tensor>& to) const {
  each_named(layers, block.size(), prefix, [&](const Parameter& parameter, std::string name) {
    to.push_back({std::move(name), parameter.shape, parameter.read(block.data())});
  });
}

void Graph::write(std::span<const Tensor> tensors, std::string_view prefix,
                  std::span<float> block) const {
  std::vector<std::pair<const Parameter*, const Tensor*>> matches;
  each_named(
      layers, block.size(), prefix, [&](const Parameter& parameter, const std::string& name) {
        const auto found = std::ranges::find(tensors, name, &Tensor::name);
        if (found == tensors.end()) refuse(code::bad_model, {"The tensor ", name, " is missing."});
        if (found->shape != parameter.shape || std::ssize(found->values) != parameter.count()) {
          refuse(code::bad_model, {"The tensor ", name, " does not have the shape of its layer."});
        }
        if (!std::ranges::all_of(found->values, [](float value) { return std::isfinite(value); })) {
          refuse(code::bad_model, {"The tensor ", name, " holds a number that is not finite."});
        }
        matches.emplace_back(&parameter, &*found);
      });
  for (const auto& [parameter, tensor] : matches)
    parameter->write(tensor->values.data(), block.data());
  for (const auto& layer : layers) layer->constrain(block.data());
}

}  // namespace netling
