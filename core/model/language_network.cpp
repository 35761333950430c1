#include "model/language_network.h"

namespace netling {

Outcomes text_outcomes(Network& network, const Encoded& encoded, std::span<const Row> rows) {
  const StepTotals totals = network.evaluate_steps(encoded.examples(), rows);
  Outcomes outcomes;
  outcomes.rows.assign(rows.begin(), rows.end());
  outcomes.loss = totals.loss / totals.steps;
  outcomes.steps = totals.steps;
  outcomes.right_steps = totals.right;
  return outcomes;
}

int count_heads(const Graph& graph) {
  int heads = 0;
  for (const Node& node : graph.nodes) {
    if (!node.operation || node.operation->kind() != "attention") continue;
    Json attributes;
    node.operation->describe(Attributes(attributes));
    heads += attributes.at("heads").get<int>();
  }
  return heads;
}

}  // namespace netling
