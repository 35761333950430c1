#include "bases/base.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "bases/base_builder.h"
#include "bases/dinov2.h"
#include "bases/mobilenet.h"
#include "common/error.h"

namespace netling {
namespace {

Value add_picture(Graph& graph, int side) {
  return graph.add_input(Layout::compact(Shape::image(side, side, 3)));
}

}  // namespace

std::span<const BaseType* const> base_types() {
  static constexpr std::array types{&mobilenet_v3_large, &dinov2_small};
  return types;
}

const BaseType* find_base_type(std::string_view name) {
  const std::span types = base_types();
  const auto found = std::ranges::find(types, name, &BaseType::name);
  return found == types.end() ? nullptr : *found;
}

Shape base_shape(const BaseType& type, int side, int block) {
  Graph graph;
  append_base(graph, add_picture(graph, side), type, side, {0, block}, true);
  return graph.output().shape;
}

Value append_base(Graph& graph, Value input, const BaseType& type, [[maybe_unused]] int side,
                  Blocks blocks, bool is_frozen, int group) {
  assert(type.takes(side));
  assert(blocks.first > 0 || graph.nodes[input].layout.shape == Shape::image(side, side, 3));
  const std::size_t earlier = graph.parameters.size();
  BaseBuilder builder(graph, input);
  builder.build(type, blocks);
  for (Parameter& parameter : std::span(graph.parameters).subspan(earlier)) {
    parameter.is_frozen = is_frozen;
    parameter.group = group;
  }
  return builder.value();
}

const BaseType& recognise_base(std::span<const TensorBytes> published,
                               std::span<const BaseType* const> types) {
  std::string names;
  for (const BaseType* type : types) {
    if (std::ranges::find(published, type->mark, &TensorBytes::name) != published.end())
      return *type;
    names += join({names.empty() ? "" : " or ", type->name});
  }
  refuse(code::bad_model, {"The weights file holds no network that Netling knows as a base."},
         {"Give the model.safetensors of ", names, "."});
}

Base fold_base(const BaseType& type, int side, std::span<const TensorBytes> published) {
  if (!type.takes(side)) {
    refuse(code::bad_argument, {type.name, " cannot take pictures of ", side, "×", side, "."},
           {"Give a side from ", type.least_side, " to ", type.most_side,
            type.side_step > 1 ? join({" that is a multiple of ", type.side_step}) : "", "."});
  }
  PublishedTensors file(published, type.name);
  Graph graph;
  BaseBuilder builder(graph, add_picture(graph, side), &file);
  builder.build(type, {0, type.blocks});
  file.require_all_taken();
  Base base{&type, side, builder.take_tensors()};
  for (const Tensor& tensor : base.tensors) {
    // Such as from a negative variance.
    if (!all_finite(tensor.values)) file.refuse({"its numbers make ", tensor.name, " not finite"});
  }
  return base;
}

}  // namespace netling
