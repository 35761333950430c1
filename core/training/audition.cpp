#include "training/audition.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "model/model.h"
#include "training/sampling.h"
#include "training/trainer.h"

namespace netling {
namespace {

constexpr int audition_folds = 5;
/// Work is in multiply-adds of the forward pass. Folds are tried while it stays under this.
constexpr double audition_work = 2.5e9;
/// A try trains for its recipe's epochs, or for fewer to keep one fold within both of these.
constexpr double most_fold_work = 4e9;
constexpr double most_tried_examples = 150'000;
constexpr double fewest_tried_epochs = 8;

/// The parts of the problem's folds that lie within `rows`. They keep groups and times apart.
std::vector<Split> folds_within(const Problem& problem, std::span<const Row> rows) {
  std::vector<Split> folds;
  try {
    folds = problem.folds(audition_folds);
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

}  // namespace

std::size_t audition(const std::vector<Candidate>& candidates, const Dataset& data,
                     const Problem& problem, const Encoder& encoder, std::span<const Row> rows) {
  if (candidates.size() == 1) return 0;
  const double trained = static_cast<double>(rows.size()) * (1 - 1.0 / audition_folds);
  std::vector<double> epoch_work;
  epoch_work.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    epoch_work.push_back(trained * row_cost(plan_network(encoder.inputs(), candidate.recipe)));
  }
  const double most_epochs =
      std::floor(std::min(most_tried_examples / trained,
                          most_fold_work / std::reduce(epoch_work.begin(), epoch_work.end())));
  if (most_epochs < fewest_tried_epochs) return 0;

  std::vector<Json> tries;
  double fold_work = 0;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    Json& epochs = tries.emplace_back(candidates[i].recipe)["epochs"];
    epochs = std::min(epochs.get<double>(), most_epochs);
    fold_work += epochs.get<double>() * epoch_work[i];
  }

  const Encoded encoded = encoder.encode_with_answers(data);
  const Examples examples = encoded.examples();
  std::vector<double> errors(tries.size());
  double work = 0;
  for (const Split& fold : folds_within(problem, rows)) {
    for (std::size_t i = 0; i < tries.size(); ++i) {
      Model model(tries[i], encoder);
      Trainer trainer(model.network(), examples, fold.train, tries[i]);
      trainer.advance(trainer.steps_per_epoch() * tries[i]["epochs"].get<std::int64_t>());
      errors[i] += candidates[i].handicap * total_error(model.evaluate(encoded, fold.test, {}));
      if (std::isnan(errors[i])) errors[i] = HUGE_VAL;
    }
    work += fold_work;
    if (work + fold_work > audition_work) break;
  }
  return std::ranges::min_element(errors) - errors.begin();
}

}  // namespace netling
