#include "layers/bag_embeddings.h"

#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "ops/embedding_bag.h"

namespace netling {

Value embed_bags(Graph& graph, Value list, std::span<const BagInput> bags) {
  double count = 0;
  for (const BagInput& bag : bags) count += static_cast<double>(bag.choices) * bag.embedding.width;
  if (count > limits::parameters) {
    refuse_at(
        code::over_limit, {"columns"},
        {"their embeddings have ", count, " weights, and the limit is ", limits::parameters, "."},
        {"Give them a smaller width, maxTerms or maxCategories."});
  }
  graph.groups.push_back({.is_sparse = true});
  for (const auto& [column, choices, embedding, length, name] : bags) {
    for (int part = 1; part <= embedding.width; ++part) {
      graph.embedding_names.push_back(join({name, " embedding ", part}));
    }
    // A table starts at 0, so an index says nothing until its rows have taught it something.
    Parameter table(join({"embeddings.", column, ".weight"}), {embedding.width, choices},
                    Parameter::Kind::weights);
    table.group = static_cast<int>(graph.groups.size()) - 1;
    const Value indices = graph.add_input(Layout::bag(choices));
    const int stream = static_cast<int>(limits::layers) + column;  // after those of the layers
    list = graph.add(ops::embedding_bag(graph.nodes[list].layout, choices, embedding.width,
                                        embedding.dropout, stream),
                     {list, indices}, {graph.add_parameter(std::move(table))});
  }
  return list;
}

}  // namespace netling
