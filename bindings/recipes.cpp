// Planning, choosing and judging recipes.

#include <string>

#include "boundary.h"
#include "metrics/scores.h"
#include "model/recipe.h"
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

val first_round(int data, const std::string& recipe, const val& options) {
  return to_js(begin_search(data_at(data), parse_recipe(recipe), run_options(from_js(options))));
}

val next_round(const val& search, const val& results) {
  return to_js(continue_search(from_js(search), from_js(results)));
}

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
  expose<first_round>("beginSearch");
  expose<next_round>("continueSearch");
  expose<recipe_for_refit>("refitRecipe");
  expose<report_for_refit>("refitReport");
  expose<replace_report>("setReport");
}

}  // namespace netling::bindings
