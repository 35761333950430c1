#include "training/setup.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "data/reconstruction/rebuilt_rows.h"
#include "model/model_plan.h"
#include "tasks/multi_label.h"
#include "training/base_setup.h"
#include "training/choice.h"
#include "training/from/continuation.h"
#include "training/reconstruction_defaults.h"
#include "training/trainer.h"

namespace netling {
namespace {

Json problem_recipe(const Dataset& data, const StatedRecipe& given, const RunOptions& options) {
  const bool rebuilds = given.recipe.data.value("task", Json()) == "reconstruction";
  if (rebuilds) check_autoencoder_settings(given.recipe);
  Json recipe = given.checked;
  if (given.recipe.base) {
    check_base_use(data, given);
    if (!options.from && spares_validation_rows(data, given)) {
      recipe["split"].emplace("validation", 0);
    }
  }
  // No other output reaches every scaled value.
  const bool is_unbounded =
      given.recipe.has_output("linear") || given.recipe.has_output("exponential");
  if (!recipe.contains("scaleTarget") && !is_unbounded && !rebuilds) recipe["scaleTarget"] = false;
  if (options.test) {
    Json& split = recipe["split"];
    split["test"] = 0;
    // The scores no longer depend on the split, so the latest rows are better learnt from.
    if (!options.fold && !split.contains("time")) split["time"] = false;
  }
  return recipe;
}

/// Of two classes, the one with under a tenth of the rows. Otherwise -1.
int find_rare_class(const Problem& problem) {
  const std::span<const std::uint32_t> counts = problem.class_counts();
  if (counts.size() != 2) return -1;
  const int rarer = counts[1] <= counts[0] ? 1 : 0;
  return counts[rarer] * std::size_t{10} < problem.rows().size() ? rarer : -1;
}

bool needs_picture_traits(const StatedRecipe& given) {
  return !given.stated.layers || given.recipe.network.value("augmentation", Json()) == true;
}

bool uses_validation_rows(const Recipe& recipe, int rare_class) {
  return recipe.early_stopping || recipe.members > 1 || (rare_class >= 0 && !recipe.threshold);
}

}  // namespace

StatedRecipe stated_recipe(const Dataset& data, const Json& recipe, const RunOptions& options) {
  return StatedRecipe(options.from ? inherit_recipe(*options.from, recipe, data.rows()) : recipe);
}

Setup::Setup(const Dataset& data, const StatedRecipe& given, const RunOptions& options)
    : continuation(options.from ? continue_on(data, problem_recipe(data, given, options), options)
                                : nullptr),
      problem(continuation ? continuation->problem
                           : Problem(data, problem_recipe(data, given, options), options.fold)),
      split(continuation ? continuation->split : problem.split()),
      encoder(continuation ? options.from->encoder : problem.fit(split.train)),
      rare_class(find_rare_class(problem)) {
  const Registry& registry = options.context.registry;
  if (options.test && problem.windows() != nullptr) {
    refuse(code::bad_argument, {"A language model has no test set."},
           {"Put that text at the end, and set split.validation to its share."}, {"options.test"});
  }
  const auto add_base = [&] {
    if (given.recipe.base) encoder = fit_base(encoder, data, split.train, given.recipe, options);
  };
  if (continuation) {
    candidates.push_back({gentle_recipe(*options.from, given, workload(), continuation->share,
                                        split.validation.size())});
  } else {
    if (encoder.shape().is_image && !given.recipe.base && encoder.task() != Task::reconstruction &&
        needs_picture_traits(given)) {
      pictures = find_picture_traits(data.inputs(), problem.classes(), split.train);
    }
    has_skewed_target = !given.stated.layers && problem.has_skewed_target(split.train);
    add_base();
    candidates = default_recipes(given, workload(), registry);
  }
  // The members of an ensemble find rows to stop on among the training rows, but not in the past.
  const bool holds_own_rows = candidates[0].recipe.members > 1 && !problem.is_forecast();
  if (candidates[0].recipe.early_stopping && !holds_own_rows &&
      problem.settings()["split"]["validation"] == 0) {
    refuse_at(code::bad_recipe, {"earlyStopping"}, {"needs validation rows, and there are none."},
              {"Set split.validation above 0, or earlyStopping to false."});
  }
  // Nobody watches a fold, so it holds validation rows back only if they decide something.
  if (options.fold && !continuation && !split.validation.empty() &&
      !uses_validation_rows(candidates[0].recipe, rare_class)) {
    std::vector<Row> all(split.train.size() + split.validation.size());
    std::ranges::merge(split.train, std::exchange(split.validation, {}), all.begin());
    split.train = std::move(all);
    encoder = problem.fit(split.train);
    add_base();
    candidates = default_recipes(given, workload(), registry);
  }
  if (candidates[0].recipe.has_output("exponential")) {
    problem.refuse_negative_target();
    encoder = encoder.with_targets_over_mean();
  }
  // One that is fitted alike stays, for its notes.
  if (options.encoder && options.encoder->to_json() != encoder.to_json()) {
    encoder = *options.encoder;
  }
  plan_layers(candidates[0].recipe, encoder, registry);
  check_trainable(candidates[0].recipe);
  check_class_settings(candidates[0].recipe, encoder);

  if (candidates.size() > 1 && !can_compare(candidates, encoder, split.train.size())) {
    candidates.resize(1);
  }
  for (Candidate& candidate : candidates) candidate.recipe.data = problem.settings();
  if (options.test && !options.fold) separate_test = encoder.encode_with_answers(*options.test);
}

Workload Setup::workload() const {
  const bool rebuilds = encoder.task() == Task::reconstruction;
  return {.inputs = encoder.inputs(),
          .task = encoder.task(),
          .classes = static_cast<int>(encoder.labels().size()),
          .targets = rebuilds ? encoder.shape().size() : static_cast<int>(encoder.targets().size()),
          .train_rows = static_cast<double>(split.train.size()),
          .has_validation = !split.validation.empty(),
          .is_forecast = problem.is_forecast(),
          .has_skewed_target = has_skewed_target,
          .windows = problem.windows(),
          .pictures = pictures,
          .columns = static_cast<int>(encoder.columns().size()),
          .has_pixels = rebuilds && reads_pixels(encoder)};
}

std::vector<std::string> Setup::notes() const {
  std::vector<std::string> notes = problem.notes();
  const std::vector<std::string>& more = continuation ? continuation->notes : encoder.notes();
  notes.insert(notes.end(), more.begin(), more.end());
  if (encoder.base() != nullptr) notes.push_back(base_note(*encoder.base()));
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

RowCounts Setup::row_counts() const {
  const auto count = [&](Part part) { return static_cast<double>(rows(part).size()); };
  return {count(Part::train), count(Part::validation), count(Part::test)};
}

Headline Setup::headline() const { return task_type(encoder.task()).headline(rare_class >= 0); }

void check_class_settings(const Recipe& recipe, const Encoder& encoder) {
  const std::vector<std::string>& labels = encoder.labels();
  const bool has_several = encoder.task() == Task::multi_label;
  const std::string has = has_several                              ? "is several labels"
                          : encoder.language() != nullptr          ? "is the next character"
                          : encoder.task() == Task::reconstruction ? "is the row itself"
                          : labels.empty()                         ? "is a number"
                                           : join({"has ", labels.size(), " classes"});
  if (!has_several && (recipe.label_thresholds || (recipe.threshold && labels.size() != 2))) {
    refuse_at(code::bad_recipe, {"threshold"},
              {recipe.threshold ? "is for a target with two classes" : "by label is for multiLabel",
               ", but this one ", has, "."},
              {"Leave it out."});
  }
  if (recipe.label_thresholds) label_thresholds(*recipe.label_thresholds, encoder.targets());
  if (!labels.empty()) {
    if (!recipe.class_weights.by_label) return;
    for (const auto& [label, weight] : recipe.class_weights.by_label->items) {
      if (std::ranges::find(labels, label) != labels.end()) continue;
      refuse_at(code::bad_recipe, {"classWeights.", label}, {"the target has no such class."},
                {suggest(label, labels)});
    }
  } else if (recipe.class_weights.are_used() ||
             (!has_several && recipe.temperature.value_or(1) != 1)) {
    refuse_at(code::bad_recipe, {recipe.class_weights.are_used() ? "classWeights" : "temperature"},
              {"is for classes, but the target ", has, "."}, {"Leave it out."});
  }
}

}  // namespace netling
