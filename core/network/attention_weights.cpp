#include "network/attention_weights.h"

#include "common/limits.h"
#include "ops/attention.h"

namespace netling {

std::vector<Tensor> attention_weights(Network& network, const Examples& examples, Row row) {
  const Graph& graph = network.graph();
  Pass pass = network.pass();
  pass.rows = 1;
  const Executor executor(graph, {1, pass.pool->threads(), network.passes(), network.parameters()});
  executor.load(*pass.pool, examples, {&row, 1});
  executor.forward(pass);

  std::vector<Tensor> tensors;
  double bytes = 0;
  for (Value value = 0; value <= graph.last(); ++value) {
    const Operation::Shared& operation = graph.nodes[value].operation;
    if (!operation || operation->kind() != "attention") continue;
    const int length = executor.sequences().length(0);
    const int heads = ops::attention_heads(*operation);
    bytes += static_cast<double>(sizeof(float)) * heads * length * length;
    if (bytes > limits::working_bytes) {
      refuse(code::over_limit,
             {"The attention weights of ", length, " steps would pass the limit of ",
              limits::working_bytes >> 20, " MB."},
             {"Ask for fewer steps."});
    }
    tensors.push_back({layer_of(graph.plan, value)->name(),
                       {heads, length, length},
                       ops::attention_weights(*operation, executor.flow(value))});
  }
  return tensors;
}

}  // namespace netling
