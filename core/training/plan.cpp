#include "training/plan.h"

#include <algorithm>
#include <utility>

#include "layers/builder.h"
#include "model/model_plan.h"
#include "network/network.h"
#include "training/muon.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// The weights that training sets, in every member and its embeddings.
double count_weights(const Recipe& recipe, const Inputs& inputs, const Registry& registry) {
  double count = 0;
  for (int member = 0; member < recipe.members; ++member) {
    const Graph graph = lower(inputs, Settings(recipe.network), registry, member);
    for (const Parameter& parameter : graph.parameters) {
      if (parameter.kind != Parameter::Kind::statistics) {
        count += static_cast<double>(parameter.count());
      }
    }
  }
  return count;
}

/// Multiply-adds of the forward pass, if no member stops early. That pass is a third of training,
/// so a third of Muon's own count too.
double work_of(const Recipe& recipe, const Workload& workload, const Registry& registry) {
  double cost = row_cost(plan_network(workload.inputs, recipe.network, registry));
  if (recipe.optimizer.type == "muon") {
    const Graph graph = lower(workload.inputs, Settings(recipe.network), registry, 0);
    cost += static_cast<double>(Muon(graph).cost()) / (3 * recipe.batch_size);
  }
  return recipe.members * recipe.epochs *
         std::min(recipe.windows.value_or(all_rows), workload.train_rows) * cost;
}

Json plan_efforts(StatedRecipe given, const Workload& workload, const Registry& registry) {
  Json sizes = Json::object();
  for (const Effort effort : {Effort::quick, Effort::standard, Effort::best}) {
    given.recipe.effort = effort;
    const Recipe first = default_recipes(given, workload, registry)[0].recipe;
    Json& size = sizes[std::string(name_of(effort))];
    size["members"] = first.members;
    size["work"] = work_of(first, workload, registry);
  }
  return sizes;
}

}  // namespace

Json plan(const Dataset& data, const Json& recipe, const RunOptions& options) {
  constexpr std::size_t shown_rows = 8;
  const StatedRecipe given = stated_recipe(data, recipe, options);
  RunOptions planning = options;
  planning.only_plans = true;
  const Setup setup(data, given, planning);
  const Workload workload = setup.workload();
  const Registry& registry = options.context.registry;
  const Recipe& first = setup.candidates[0].recipe;
  Json signature = setup.encoder.signature();
  Json plan = setup.problem.describe();
  plan["recipe"] = write_recipe(first);
  if (setup.candidates.size() > 1) plan["provisional"] = true;
  plan["rows"] = as_json(setup.row_counts());
  plan["inputShape"] = std::move(signature["inputShape"]);
  plan["inputNames"] = std::move(signature["inputNames"]);
  if (signature.contains("base")) plan["base"] = std::move(signature["base"]);
  plan["layers"] = describe_layers(plan_layers(first, setup.encoder, registry));
  plan["parameters"] = count_weights(first, workload.inputs, registry);
  plan["work"] = work_of(first, workload, registry);
  plan["notes"] = setup.notes();

  Json& shown = plan["encoded"] = Json::array();
  if (!given.stated.layers) plan["efforts"] = plan_efforts(given, workload, registry);
  if (data.kind() != Dataset::Kind::table || setup.encoder.language() != nullptr) return plan;
  const Encoded encoded = setup.encoder.encode(data);
  const std::span<const Row> train = setup.split.train;
  for (std::size_t i = 0; i < std::min(shown_rows, train.size()); ++i) {
    shown.push_back(unpack_inputs(encoded, train.subspan(i, 1)));
  }
  return plan;
}

}  // namespace netling
