#include "network/convolutions.h"

#include <string>
#include <utility>

namespace netling {

std::vector<Tensor> convolutions(Network& network, const Examples& examples, Row row) {
  Graph graph = network.graph();
  std::vector<std::pair<std::string, Value>> wanted;
  for (Value value = 0; value <= graph.last(); ++value) {
    const Node& node = graph.nodes[value];
    if (!node.operation || node.operation->kind() != "conv2d") continue;
    const LayerPlan* layer = layer_of(graph.plan, value);
    if (layer == nullptr) continue;  // It is a base's.
    wanted.emplace_back(layer->name() + ".input", node.inputs.front());
    wanted.emplace_back(layer->name() + ".sums", value);
    wanted.emplace_back(layer->name() + ".outputs", layer->value);
  }
  if (wanted.empty()) return {};
  for (const auto& [name, value] : wanted) graph.nodes[value].is_kept = true;

  Pass pass = network.pass();
  pass.rows = 1;
  const Passes passes{.fuse_pooling = false, .work_in_place = false};
  const Executor executor(graph, {1, pass.pool->threads(), passes, network.parameters()});
  executor.load(*pass.pool, examples, {&row, 1});
  executor.forward(pass);
  executor.finish(pass);

  std::vector<Tensor> tensors;
  for (const auto& [name, value] : wanted) {
    const Shape shape = graph.nodes[value].layout.shape;
    tensors.push_back({name, shape.sizes(), std::vector<float>(shape.size())});
    executor.copy_out(value, 1, tensors.back().values.data());
  }
  return tensors;
}

}  // namespace netling
