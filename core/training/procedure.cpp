#include "training/procedure.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace netling {
namespace {

/// The recipe that trains a model again on all rows, for as long as it trained and with its
/// threshold and temperature.
Recipe refit_recipe(const Training& training, const Report& report) {
  Recipe recipe = training.recipe();
  recipe.data["split"]["validation"] = 0;
  recipe.data["split"]["test"] = 0;
  if (report.threshold.is_defined()) recipe.threshold = report.threshold;
  recipe.label_thresholds = report.thresholds;
  recipe.temperature = report.temperature.is_defined() ? report.temperature.value : 1;
  // The members of an ensemble cover all rows between them, and can still be stopped on their own.
  if (recipe.members > 1 && !training.data().setup.problem.is_forecast()) return recipe;

  recipe.early_stopping.reset();
  if (!report.best_epoch.is_defined() || training.data().options.from) return recipe;
  double epochs = report.best_epoch;
  if (recipe.schedule.type == ScheduleType::linear) {
    // The whole of a shorter schedule has the same sum of rates as the part that was trained.
    const double hold = recipe.schedule.hold.value_or(0);
    const double falling = std::max(epochs - hold * recipe.epochs, 0.0);
    epochs = (2 * epochs - falling * falling / ((1 - hold) * recipe.epochs)) / (1 + hold);
  } else if (recipe.schedule.type == ScheduleType::cosine) {
    // The whole of a shorter cosine has the same sum of rates as the part that was trained.
    const double period = recipe.epochs / std::numbers::pi;
    epochs += period * std::sin(epochs / period);
  }
  recipe.epochs = std::round(epochs);
  forget_earlier_values(recipe, &LiveValues::epochs);
  return recipe;
}

}  // namespace

void check_folds(const Dataset& data, const Json& recipe, int count, const RunOptions& options) {
  if (!options.from) return static_cast<void>(Problem(data, check_recipe(recipe)).folds(count));
  const RunOptions first{.context = options.context, .fold = Fold{0, count}, .from = options.from};
  static_cast<void>(Setup(data, stated_recipe(data, recipe, first), first));
}

Procedure::Procedure(Run& run, Json recipe, std::optional<int> folds, bool refit)
    : recipe_(std::move(recipe)), folds_(folds), refits_(refit) {
  const TrainingData& data = run.training().data();
  if (folds) check_folds(data.source, recipe_, *folds, data.options);
}

std::optional<NextStage> Procedure::proceed(Run& run, std::vector<Scores> folds) {
  run.refuse_if_diverged();
  if (!first_ && !folds_ && !refits_) return {};
  Report& report = (first_ ? *first_ : first_.emplace(run.training())).report;
  if (const std::optional<int> count = std::exchange(folds_, {})) {
    return NextStage{Stage::folds, recipe_, static_cast<double>(*count)};
  }
  if (!folds.empty()) report.folds = fold_scores(std::move(folds));
  if (!std::exchange(refits_, false)) return {};

  const TrainingData& data = run.training().data();
  const Json recipe = write_recipe(refit_recipe(run.training(), report));
  run = Run(data.source, recipe, {.context = data.options.context, .from = data.options.from});
  report.refit = true;
  report.notes.emplace_back(
      "The model was then trained again on all rows. The scores are from before that, when rows "
      "were still held out.");
  return NextStage{Stage::refit, recipe};
}

Model Procedure::finish(Run run) {
  if (!first_) return std::move(run).finish();
  if (first_->report.refit) first_->take_up_refit(run.training());
  Model model = std::move(run.training()).release();
  first_->give_to(model);
  return model;
}

}  // namespace netling
