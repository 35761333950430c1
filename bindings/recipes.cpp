// Planning, choosing and judging recipes.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "boundary.h"
#include "common/error.h"
#include "layers/augmentation.h"
#include "objects.h"
#include "training/plan.h"
#include "training/procedure.h"
#include "training/search.h"
#include "training/training.h"

namespace netling::bindings {
namespace {

val schema_of_recipes() { return to_js(recipe_schema()); }

val plan_recipe(int data, const std::string& recipe, const val& options) {
  return to_js(plan(data_at(data), parse_recipe(recipe), run_options(from_js(options))));
}

/// `shape` is one that readPictures has accepted.
val augment_pictures(const val& pixels, const val& shape, const std::string& recipe) {
  const Recipe read = StatedRecipe(parse_recipe(recipe)).recipe;
  const Json augmentation = read.network.value("augmentation", Json(false));
  auto sizes = from_js(shape).get<std::vector<int>>();
  sizes.resize(3, 1);
  return to_array(augmented_bytes(from_bytes<std::vector<std::uint8_t>>(pixels),
                                  Shape::image(sizes[0], sizes[1], sizes[2]),
                                  Settings(augmentation), read.seed));
}

val check_fold_count(int data, const std::string& recipe, int count, const val& options) {
  check_folds(data_at(data), parse_recipe(recipe), count, run_options(from_js(options)));
  return val::undefined();
}

val combine_folds(const val& each) {
  return to_js(as_json(fold_scores(read_json<std::vector<Scores>>(from_js(each)))));
}

val first_round(int run) { return to_js(as_json(begin_search(run_at(run).training()))); }
val result_of_trial(int run) { return to_js(as_json(trial_result(run_at(run).training()))); }

val next_round(const val& search, const val& results) {
  return to_js(as_json(continue_search(read_json<Search>(from_js(search)),
                                       read_json<std::vector<TrialResult>>(from_js(results)))));
}

val begin_procedure(int run, const std::string& recipe, const val& folds, bool refit,
                    bool has_from) {
  if (!folds.isUndefined() && !has_from && run_at(run).training().data().options.from) {
    refuse(code::bad_argument, {"This run went on from a model, and so must its folds."},
           {"Give that model as from again."}, {"options.from"});
  }
  const auto count = folds.isUndefined() ? std::nullopt : std::optional(folds.as<int>());
  procedure_at(run).emplace(run_at(run), parse_recipe(recipe), count, refit);
  return val::undefined();
}

Procedure& procedure_of(int run) {
  std::optional<Procedure>& procedure = procedure_at(run);
  if (!procedure) refuse(code::bad_argument, {"This run has no procedure."});
  return *procedure;
}

val proceed(int run, const val& folds) {
  return to_js(as_json(
      procedure_of(run).proceed(run_at(run), read_json<std::vector<Scores>>(from_js(folds)))));
}

val hold_result(int model, int run) {
  return hold(model, procedure_of(run).finish(std::move(run_at(run))));
}

}  // namespace

EMSCRIPTEN_BINDINGS(recipes) {
  expose<schema_of_recipes>("schema");
  expose<plan_recipe>("plan");
  expose<augment_pictures>("augmentPictures");
  expose<check_fold_count>("checkFolds");
  expose<combine_folds>("foldScores");
  expose<first_round>("beginSearch");
  expose<next_round>("continueSearch");
  expose<result_of_trial>("trialResult");
  expose<begin_procedure>("beginProcedure");
  expose<proceed>("proceed");
  expose<hold_result>("holdResult");
}

}  // namespace netling::bindings
