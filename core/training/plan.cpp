#include "training/plan.h"

#include <algorithm>
#include <utility>

#include "model/model_plan.h"

namespace netling {

Json plan(const Dataset& data, const Json& recipe, const RunOptions& options) {
  constexpr std::size_t shown_rows = 8;
  const Setup setup(data, StatedRecipe(recipe), options);
  const Recipe& first = setup.candidates[0].recipe;
  Json signature = setup.encoder.signature();
  Json plan = setup.problem.describe();
  plan["recipe"] = write_recipe(first);
  if (setup.candidates.size() > 1) plan["provisional"] = true;
  plan["rows"] = as_json(setup.row_counts());
  plan["inputShape"] = std::move(signature["inputShape"]);
  plan["inputNames"] = std::move(signature["inputNames"]);
  plan["layers"] = describe_layers(plan_layers(first, setup.encoder, options.context.registry));
  plan["notes"] = setup.notes();

  Json& shown = plan["encoded"] = Json::array();
  if (data.kind() != Dataset::Kind::table) return plan;
  const Encoded encoded = setup.encoder.encode(data);
  const std::span<const Row> train = setup.split.train;
  for (std::size_t i = 0; i < std::min(shown_rows, train.size()); ++i) {
    shown.push_back(unpack_inputs(encoded, train.subspan(i, 1)));
  }
  return plan;
}

}  // namespace netling
