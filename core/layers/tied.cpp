#include "layers/tied.h"

namespace netling {

int embedding_table(const Builder& builder, const Settings& settings,
                    const std::vector<int>& shape) {
  const Settings tied = settings["tied"];
  if (settings.has("weights")) {
    tied.refuse({"a tied layer has no weights of its own."}, {"Remove weights."});
  }
  for (const Node& node : builder.graph().nodes) {
    if (!node.operation || node.operation->kind() != "embedding") continue;
    const int table = node.parameters.front();
    const std::vector<int>& its = builder.graph().parameters[table].shape;
    if (its == shape) return table;
    tied.refuse({"the embedding gives ", its[1], " numbers for each of ", its[0],
                 " characters, but this layer takes ", shape[1], " and gives ", shape[0], "."},
                {"Give it ", its[0], " units, after a layer of ", its[1], "."});
  }
  tied.refuse({"there is no embedding layer whose weights this one could share."},
              {"Remove tied."});
}

}  // namespace netling
