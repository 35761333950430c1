#include "graph/graph.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/error.h"

namespace netling {
namespace {

bool lies_within(const Parameter& parameter, std::span<const float> block) {
  const bool starts_within = std::cmp_less(parameter.offset, block.size());
  assert(!starts_within || parameter.offset + parameter.panels.size() <= std::ssize(block));
  return starts_within;
}

}  // namespace

Value Graph::add_input(Layout layout) {
  nodes.push_back({.layout = layout, .is_kept = true});
  return last();
}

Value Graph::add(Operation::Shared operation, std::vector<Value> from,
                 std::vector<int> using_parameters) {
  assert(!from.empty() && from.size() <= Flow::most_inputs);
  assert(using_parameters.size() <= Flow::most_parameters);
  assert(std::ranges::all_of(from, [&](Value one) {
    const Layout& layout = nodes[one].layout;
    const bool is_by_channel = layout.shape == Shape::flat(operation->input.shape.channels);
    return layout == operation->input || layout.is_bag || (one != from.front() && is_by_channel);
  }));
  nodes.push_back(
      {operation->output, std::move(operation), std::move(from), std::move(using_parameters)});
  return last();
}

Value Graph::add_view(Value from, Layout layout) {
  assert(layout.stride() == nodes[from].layout.stride());
  nodes.push_back({.layout = layout, .inputs = {from}});
  return last();
}

int Graph::add_parameter(Parameter parameter) {
  assert(std::ranges::find(parameters, parameter.name, &Parameter::name) == parameters.end());
  parameters.push_back(std::move(parameter));
  return static_cast<int>(parameters.size()) - 1;
}

void Graph::place_parameters() {
  constexpr int line = 16;
  enum Range : std::uint8_t { fused, weights, unpenalised, constant };
  int size = 0;
  const auto place = [&](Range range, int group) {
    for (Parameter& parameter : parameters) {
      const Range own = !parameter.learns()                          ? constant
                        : parameter.is_fused                         ? fused
                        : parameter.kind == Parameter::Kind::weights ? weights
                                                                     : unpenalised;
      if (own != range || (own != constant && parameter.group != group)) continue;
      parameter.offset = size;
      size += parameter.panels.size();
      // Large ones come first, and keep their panels on whole cache lines.
      if (own == fused) size = divide_up(size, line) * line;
    }
    return size;
  };
  for (int index = 0; index < std::ssize(groups); ++index) {
    ParameterGroup& group = groups[index];
    group.first = size = divide_up(size, line) * line;
    group.fused_end = place(fused, index);
    group.weights_end = place(weights, index);
    group.end = place(unpenalised, index);
  }
  block_size_ = place(constant, 0);
}

bool Graph::learns(const Node& node) const {
  return std::ranges::any_of(node.parameters, [&](int one) { return parameters[one].learns(); });
}

std::vector<int> Graph::find_gradients() const {
  std::vector<int> has_gradient(nodes.size());
  for (Value value = 0; value <= last(); ++value) {
    has_gradient[value] = learns(nodes[value]) ? 1 : 0;
    for (const Value input : nodes[value].inputs) has_gradient[value] |= has_gradient[input];
  }
  return has_gradient;
}

std::vector<int> Graph::count_uses(std::span<const Node> nodes, std::vector<int> Node::* of,
                                   std::size_t count) {
  std::vector<int> uses(count);
  for (const Node& node : nodes) {
    for (const int used : node.*of) ++uses[used];
  }
  return uses;
}

void Graph::initialise(std::span<float> block, std::uint64_t seed) const {
  assert(std::ssize(block) == block_size_);
  std::uint64_t stream = 0;
  for (const Node& node : nodes) {
    if (node.parameters.empty()) continue;
    Random random(seed, Stream::weights, stream++);
    for (const int one : node.parameters) parameters[one].initialise(block.data(), random);
  }
  constrain(block);
}

void Graph::constrain(std::span<float> block) const {
  for (const Node& node : nodes) {
    if (node.parameters.empty()) continue;
    const Parameter& first = parameters[node.parameters.front()];
    if (lies_within(first, block)) node.operation->constrain(first.in(block));
  }
}

void Graph::read(std::span<const float> block, std::string_view prefix,
                 std::vector<Tensor>& to) const {
  for (const Parameter& parameter : parameters) {
    if (!lies_within(parameter, block)) continue;
    to.push_back({join({prefix, parameter.name}), parameter.shape, parameter.read(block.data())});
  }
}

const Tensor& tensor_for(const Parameter& parameter, std::span<const Tensor> tensors,
                         std::string_view prefix) {
  const std::string name = join({prefix, parameter.name});
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  if (found == tensors.end()) refuse(code::bad_model, {"The tensor ", name, " is missing."});
  if (found->shape != parameter.shape || std::ssize(found->values) != parameter.count()) {
    refuse(code::bad_model, {"The tensor ", name, " does not have the shape of its layer."});
  }
  if (!all_finite(found->values)) {
    refuse(code::bad_model, {"The tensor ", name, " holds a number that is not finite."});
  }
  return *found;
}

void Graph::write(std::span<const Tensor> tensors, std::string_view prefix,
                  std::span<float> block) const {
  std::vector<std::pair<const Parameter*, const Tensor*>> matches;
  for (const Parameter& parameter : parameters) {
    if (!lies_within(parameter, block)) continue;
    matches.emplace_back(&parameter, &tensor_for(parameter, tensors, prefix));
  }
  for (const auto& [parameter, tensor] : matches) {
    parameter->write(tensor->values.data(), block.data());
  }
  constrain(block);
}

}  // namespace netling
