#include "training/choice.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "training/sampling.h"

namespace netling {
namespace {

constexpr int choice_folds = 5;
/// Work is in multiply-adds of the forward pass. Folds are tried while it stays under this.
constexpr double choice_work = 2.5e9;
/// An attempt trains for its recipe's epochs, or for fewer to keep one fold within both of these.
constexpr double most_fold_work = 4e9;
constexpr double most_tried_examples = 150'000;
constexpr double fewest_tried_epochs = 8;

/// The parts of the problem's folds that lie within `rows`. They keep groups and times apart.
std::vector<Split> folds_within(const Problem& problem, std::span<const Row> rows) {
  std::vector<Split> folds;
  try {
    folds = problem.folds(choice_folds);
  } catch (const Error&) {
    return {};  // there are fewer groups or times than folds
  }
  const auto outside = [&](Row row) { return !std::ranges::binary_search(rows, row); };
  for (Split& fold : folds) {
    fold.train.insert(fold.train.end(), fold.validation.begin(), fold.validation.end());
    std::erase_if(fold.train, outside);
    std::erase_if(fold.test, outside);
  }
  std::erase_if(folds, [](const Split& fold) { return fold.train.empty() || fold.test.empty(); });
  if (problem.is_forecast()) {
    // The latest folds are most like the real forecast, and the earliest have too little past.
    std::ranges::reverse(folds);
    while (folds.size() > 1 && 3 * folds.back().train.size() < rows.size()) folds.pop_back();
  }
  return folds;
}

/// The summed squared error of the probabilities (Brier's score), or the summed loss. Log loss
/// would prefer a timid network to an accurate one, for a few confident mistakes.
double total_error(const Outcomes& outcomes) {
  const Predictions& predicted = outcomes.predicted;
  if (outcomes.classes.empty()) return outcomes.loss * static_cast<double>(predicted.count);
  double sum = 0;
  for (std::size_t i = 0; i < predicted.probabilities.size(); ++i) {
    const bool actual = std::cmp_equal(outcomes.classes[i / predicted.width], i % predicted.width);
    const double error = predicted.probabilities[i] - (actual ? 1.0 : 0.0);
    sum += error * error;
  }
  return sum;
}

double rows_in_a_fold(std::size_t rows) {
  return static_cast<double>(rows) * (1 - 1.0 / choice_folds);
}

double epoch_work(const Candidate& candidate, const Encoder& encoder, std::size_t rows) {
  return rows_in_a_fold(rows) * row_cost(plan_network(encoder.inputs(), candidate.recipe.network));
}

double affordable_epochs(std::span<const Candidate> candidates, const Encoder& encoder,
                         std::size_t rows) {
  double work = 0;
  for (const Candidate& candidate : candidates) work += epoch_work(candidate, encoder, rows);
  return std::floor(std::min(most_tried_examples / rows_in_a_fold(rows), most_fold_work / work));
}

}  // namespace

bool can_compare(std::span<const Candidate> candidates, const Encoder& encoder, std::size_t rows) {
  return affordable_epochs(candidates, encoder, rows) >= fewest_tried_epochs;
}

Choice::Attempt::Attempt(const Recipe& recipe, const TrainingData& data, std::span<const Row> rows)
    : model(recipe, data.setup.encoder),
      trainer(model.network(), data.examples, rows, recipe),
      steps(trainer.steps_per_epoch() * static_cast<std::int64_t>(recipe.epochs)),
      // About a millisecond.
      steps_at_once(1 + static_cast<std::int64_t>(5e6 / row_cost(model.network().graph().plan) /
                                                  trainer.batch_size())) {}

Choice::Choice(const TrainingData& data)
    : data_(data),
      folds_(folds_within(data.setup.problem, data.setup.split.train)),
      errors_(data.setup.candidates.size()) {
  const Setup& setup = data.setup;
  const std::size_t rows = setup.split.train.size();
  const double most_epochs = affordable_epochs(setup.candidates, setup.encoder, rows);
  double fold_work = 0;
  for (const Candidate& candidate : setup.candidates) {
    Recipe& recipe = shortened_.emplace_back(candidate.recipe);
    recipe.members = 1;
    recipe.epochs = std::min(recipe.epochs, most_epochs);
    fold_work += recipe.epochs * epoch_work(candidate, setup.encoder, rows);
  }
  const auto affordable = static_cast<std::size_t>(std::max(choice_work / fold_work, 1.0));
  folds_.resize(std::min(folds_.size(), affordable));
}

bool Choice::advance(const TimeLimit& limit) {
  while (ended_ < attempts()) {
    const Split& fold = folds_[ended_ / shortened_.size()];
    const std::size_t candidate = ended_ % shortened_.size();
    if (!attempt_) attempt_ = std::make_unique<Attempt>(shortened_[candidate], data_, fold.train);
    Attempt& attempt = *attempt_;
    const std::int64_t left = attempt.steps - attempt.trainer.position().step;
    const double loss = attempt.trainer.advance(std::min(left, attempt.steps_at_once));
    if (left <= attempt.steps_at_once || !std::isfinite(loss)) {
      attempt.trainer.swap_average();
      double& error = errors_[candidate];
      error += data_.setup.candidates[candidate].error_factor *
               total_error(attempt.model.evaluate(data_.encoded, fold.test, {}));
      if (std::isnan(error)) error = HUGE_VAL;
      attempt_.reset();
      ++ended_;
    }
    if (limit.share_used() >= 1) break;
  }
  return ended_ < attempts();
}

double Choice::share_done() const {
  return ended_ == 0 ? 0 : static_cast<double>(ended_) / static_cast<double>(attempts());
}

const Recipe& Choice::best() const {
  return data_.setup.candidates[std::ranges::min_element(errors_) - errors_.begin()].recipe;
}

}  // namespace netling
