#include "training/setup.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/schema.h"
#include "model/recipe.h"
#include "training/audition.h"
#include "training/calibration.h"
#include "training/defaults.h"
#include "training/trainer.h"

namespace netling {
namespace {

Problem pose_problem(const Dataset& data, const Json& stated, const RunOptions& options) {
  const Json checked = check_recipe(stated);
  Json recipe = stated;
  recipe["seed"] = checked["seed"];
  // Only a linear output reaches every standardised value.
  const Json activation = output_activation(checked);
  if (!recipe.contains("scaleTarget") && !activation.is_null() && activation != "linear") {
    recipe["scaleTarget"] = false;
  }
  if (options.test) {
    recipe["split"]["test"] = 0;
    // The scores no longer depend on the split, so the latest rows are better learnt from.
    if (!options.fold && !recipe["split"].contains("time")) recipe["split"]["time"] = false;
  }
  return {data, recipe, options.fold};
}

std::vector<Candidate> candidates_for(const Json& stated, const Problem& problem,
                                      const Encoder& encoder, const Split& split,
                                      const Registry& registry) {
  return default_recipes(stated,
                         {.input = encoder.shape(),
                          .classes = static_cast<int>(encoder.labels().size()),
                          .targets = static_cast<int>(encoder.targets().size()),
                          .train_rows = static_cast<double>(split.train.size()),
                          .has_validation = !split.validation.empty(),
                          .is_forecast = problem.is_forecast()},
                         registry);
}

/// Of two classes, the one with under a tenth of the rows. Otherwise -1.
int find_rare_class(const Problem& problem) {
  const std::span<const std::uint32_t> counts = problem.class_counts();
  if (counts.size() != 2) return -1;
  const int rarer = counts[1] <= counts[0] ? 1 : 0;
  return counts[rarer] * std::size_t{10} < problem.rows().size() ? rarer : -1;
}

}  // namespace

Part part_named(std::string_view name) {
  const auto found = std::ranges::find(part_names, name);
  if (found == part_names.end()) {
    refuse(code::bad_argument, {"\"", name, "\" is not a part. Use train, validation or test."});
  }
  return static_cast<Part>(found - part_names.begin());
}

Setup::Setup(const Dataset& data, const Json& stated, const RunOptions& options)
    : problem(pose_problem(data, stated, options)),
      split(problem.split()),
      encoder(problem.fit(split.train)),
      rare_class(find_rare_class(problem)) {
  const Registry& registry = options.context.registry;
  std::vector<Candidate> candidates = candidates_for(stated, problem, encoder, split, registry);
  if (candidates[0].recipe["earlyStopping"] != false &&
      problem.settings()["split"]["validation"] == 0) {
    refuse(code::bad_recipe, {"earlyStopping: needs validation rows, and there are none. Set "
                              "split.validation above 0, or earlyStopping to false."});
  }
  // Nobody watches a fold, so it holds validation rows back only if they decide something.
  if (options.fold && !split.validation.empty() && candidates[0].recipe["earlyStopping"] == false &&
      (rare_class < 0 || candidates[0].recipe["threshold"] != "auto")) {
    std::vector<Row> all(split.train.size() + split.validation.size());
    std::ranges::merge(split.train, std::exchange(split.validation, {}), all.begin());
    split.train = std::move(all);
    encoder = problem.fit(split.train);
    candidates = candidates_for(stated, problem, encoder, split, registry);
  }
  // One that is fitted alike stays, for its notes.
  if (options.encoder && options.encoder->to_json() != encoder.to_json()) {
    encoder = *options.encoder;
  }
  plan_layers(candidates[0].recipe, encoder, registry);
  check_trainable(candidates[0].recipe);
  check_class_settings(candidates[0].recipe, encoder.labels());

  recipe = std::move(candidates[audition(candidates, data, problem, encoder, split.train)].recipe);
  const Json& settings = problem.settings();
  for (auto entry = settings.begin(); entry != settings.end(); ++entry)
    recipe[entry.key()] = *entry;
  recipe = check_recipe(recipe);
  layers = plan_network(encoder.inputs(), recipe, registry);
  if (options.test && !options.fold) separate_test = encoder.encode_with_answers(*options.test);
}

std::vector<std::string> Setup::notes() const {
  std::vector<std::string> notes = problem.notes();
  notes.insert(notes.end(), encoder.notes().begin(), encoder.notes().end());
  if (separate_test) {
    for (const std::string& note : separate_test->notes) notes.push_back("Test set: " + note);
  }
  return notes;
}

const std::vector<Row>& Setup::rows(Part part) const {
  if (part == Part::train) return split.train;
  if (part == Part::validation) return split.validation;
  return separate_test ? separate_test->answered : split.test;
}

double Setup::cases(Part part) const {
  const bool is_separate = part == Part::test && separate_test;
  return is_separate ? static_cast<double>(rows(part).size()) : problem.cases(rows(part));
}

Json Setup::rows() const {
  Json counts;
  for (const char* name : part_names) counts[name] = rows(part_named(name)).size();
  return counts;
}

void check_class_settings(const Json& recipe, const std::vector<std::string>& labels) {
  const std::string has =
      labels.empty() ? "is a number" : join({"has ", labels.size(), " classes"});
  if (recipe["threshold"].is_number() && labels.size() != 2) {
    refuse(code::bad_recipe,
           {"threshold: is for a target with two classes, but this one ", has, ". Leave it out."});
  }
  if (recipe["temperature"].is_number() && recipe["temperature"] != 1 &&
      (labels.empty() || !takes_temperature(recipe))) {
    refuse(code::bad_recipe, {"temperature: is for classes, from a dense layer with softmax or "
                              "sigmoid. Leave it out."});
  }
  const Json& weights = recipe["classWeights"];
  if (weights != "none" && labels.empty()) {
    refuse(code::bad_recipe,
           {"classWeights: is for classes, but the target ", has, ". Leave it out."});
  }
  if (!weights.is_object()) return;
  for (auto weight = weights.begin(); weight != weights.end(); ++weight) {
    if (std::ranges::find(labels, weight.key()) != labels.end()) continue;
    refuse(code::bad_recipe, {"classWeights.", weight.key(), ": the target has no such class. ",
                              suggest(weight.key(), labels)});
  }
}

std::vector<LayerPlan> plan_layers(const Json& recipe, const Encoder& encoder,
                                   const Registry& registry) {
  std::vector<LayerPlan> layers = plan_network(encoder.inputs(), recipe, registry);
  const auto outputs = static_cast<std::size_t>(layers.back().output.size());
  const std::size_t classes = encoder.labels().size();
  const std::size_t targets = encoder.targets().size();
  const std::string place =
      join({"layers[", layers.size() - 1, "].units: the output layer has ", outputs});
  if (classes == 0 && outputs != targets) {
    refuse(code::bad_recipe, {place, ", but regression needs one unit for each target. Set it to ",
                              targets, ", or set task to \"classification\"."});
  }
  if (classes > 0 && outputs != classes && (classes != 2 || outputs != 1)) {
    refuse(
        code::bad_recipe,
        {place, ", but the target has ", classes, " classes. Set it to ", classes,
         classes == 2 ? " or 1." : " with softmax, or set task to \"regression\" for a number."});
  }
  return layers;
}

Json describe_layers(const std::vector<LayerPlan>& layers) {
  Json described;
  for (const LayerPlan& layer : layers) {
    Json& entry = described[described.size()];
    if (layer.output.is_image) {
      entry["shape"].push_back(layer.output.height);
      entry["shape"].push_back(layer.output.width);
    }
    entry["shape"].push_back(layer.output.channels);
    entry["parameters"] = layer.parameters;
  }
  return described;
}

Json plan(const Dataset& data, const Json& recipe, const RunOptions& options) {
  constexpr std::size_t shown_rows = 8;
  const Setup setup(data, recipe, options);
  Json signature = setup.encoder.signature();
  Json plan = setup.problem.describe();
  plan["recipe"] = setup.recipe;
  plan["rows"] = setup.rows();
  plan["inputShape"] = std::move(signature["inputShape"]);
  plan["inputNames"] = std::move(signature["inputNames"]);
  plan["layers"] = describe_layers(setup.layers);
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
