// Planning, choosing and judging recipes.

#include <string>

#include "boundary.h"
#include "formats/recipe.h"
#include "metrics/scores.h"
#include "objects.h"
#include "training/selection.h"
#include "training/setup.h"

namespace netling::bindings {
namespace {

val schema_of_recipes() { return to_js(recipe_schema()); }

val plan_recipe(int data, const std::string& recipe, const val& options) {
  return to_js(plan(data_at(data), parse_recipe(recipe), run_options(from_js(options))));
}

val check_fold_count(int data, const std::string& recipe, int count) {
  check_folds(data_at(data), parse_recipe(recipe), count);
  return val::undefined();
}

val combine_folds(const val& each) { return to_js(fold_scores(from_js(each))); }

val list_candidates(int data, const std::string& recipe, const val& options) {
  return to_js(
      search_candidates(data_at(data), parse_recipe(recipe), run_options(from_js(options))));
}

val list_second_round(const val& candidates, const val& trials) {
  return to_js(second_round(from_js(candidates), from_js(trials)));
}

val order_trials(const val& trials) { return to_js(rank_trials(from_js(trials))); }
val recipe_for_refit(const val& report) { return to_js(refit_recipe(from_js(report))); }
val report_for_refit(const val& report) { return to_js(refit_report(from_js(report))); }

val replace_report(int model, const val& report) {
  model_at(model).set_report(from_js(report));
  return val::undefined();
}

}  // namespace

EMSCRIPTEN_BINDINGS(recipes) {
  expose<schema_of_recipes>("schema");
  expose<plan_recipe>("plan");
  expose<check_fold_count>("checkFolds");
  expose<combine_folds>("foldScores");
  expose<list_candidates>("searchCandidates");
  expose<list_second_round>("secondRound");
  expose<order_trials>("rankTrials");
  expose<recipe_for_refit>("refitRecipe");
  expose<report_for_refit>("refitReport");
  expose<replace_report>("setReport");
}

}  // namespace netling::bindings
