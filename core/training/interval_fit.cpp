#include "training/interval_fit.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/encoding/feature_rows.h"
#include "data/encoding/state.h"
#include "explanation/error_scale.h"
#include "training/from/starting_point.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// About `limit` rows in all, each answered by the members that did not learn from it.
Outcomes held_out_outcomes(Training& training, double limit) {
  const TrainingData& data = training.data();
  const EnsembleRows& dealt = training.ensemble().rows();
  const std::vector<Row>& validation = data.setup.split.validation;
  const auto others = std::span(dealt.members).subspan(dealt.validated);
  auto count = static_cast<double>(validation.size());
  for (const MemberRows& own : others) count += static_cast<double>(own.held_out.size());

  Outcomes outcomes;
  Model& model = training.model();
  const auto add = [&](std::span<const Row> rows, const Answering& how) {
    if (rows.empty()) return;
    const double share = static_cast<double>(rows.size()) / count;
    outcomes.append(
        model.evaluate(data.encoded, spread_sample(rows, std::ceil(limit * share)), how));
  };
  add(validation, training.evaluator().answering(Part::validation));
  Answering alone = model.answering();
  alone.count = 1;
  for (alone.first = dealt.validated; alone.first < model.members(); ++alone.first) {
    add(dealt.members[alone.first].held_out, alone);
  }
  return outcomes;
}

/// Each row's fold. Groups stay whole, and a forecast's rows go in stretches.
std::vector<std::uint8_t> deal_error_folds(const Problem& problem, std::span<const Row> rows) {
  std::vector<std::uint8_t> folds(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    folds[at] = static_cast<std::uint8_t>(at * error_folds / rows.size());
  }
  if (problem.is_forecast()) return folds;
  std::vector<Row> sorted(rows.begin(), rows.end());
  std::ranges::sort(sorted);
  try {
    const std::vector<Split> parts = problem.folds_of(sorted, error_folds);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const auto holds = [&](const Split& part) {
        return std::ranges::binary_search(part.test, rows[at]);
      };
      folds[at] = static_cast<std::uint8_t>(std::ranges::find_if(parts, holds) - parts.begin());
    }
  } catch (const Error&) {
    std::ranges::fill(folds, 0);  // with fewer groups than folds, no scale is learnt
  }
  return folds;
}

/// The columns that errors may grow with: all, or an even sample of a wide table's.
std::vector<BinnedInput> binned_columns(const TrainingData& data, std::span<const Row> rows) {
  constexpr std::size_t most = 200;
  const std::vector<Feature>& features = data.setup.encoder.state().features;
  const std::size_t count = std::min(features.size(), most);
  FeatureSource source(data.setup.encoder, data.source);
  std::vector<BinnedInput> inputs;
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t index = at * features.size() / count;
    inputs.emplace_back(&features[index], source.column(index, rows).values);
  }
  return inputs;
}

}  // namespace

std::shared_ptr<const Intervals> fit_intervals(Training& training) {
  const TrainingData& data = training.data();
  if (data.setup.encoder.task() != Task::regression) return nullptr;
  // Many targets share the time and the room in the file.
  const std::size_t targets = data.setup.encoder.targets().size();
  const Outcomes outcomes =
      held_out_outcomes(training, std::clamp(1e6 / static_cast<double>(targets), 100.0, 6000.0));
  // What many rows showed is not measured again on a few.
  const std::shared_ptr<const StartingPoint>& from = data.options.from;
  if (from && from->intervals &&
      2 * static_cast<double>(outcomes.rows.size()) < from->intervals->rows) {
    return from->intervals;
  }
  const std::vector<double>& answers = outcomes.predicted.values;
  const auto is_usable = [](double value) { return std::isfinite(value); };
  if (answers.empty() || !std::ranges::all_of(answers, is_usable)) return nullptr;

  const std::size_t rows = outcomes.rows.size();
  Intervals intervals{static_cast<double>(rows), data.setup.problem.cases(outcomes.rows), {}};
  const std::vector<std::uint8_t> folds = deal_error_folds(data.setup.problem, outcomes.rows);
  std::vector<BinnedInput> inputs = binned_columns(data, outcomes.rows);
  std::vector<double> predicted(rows);
  std::vector<double> errors(rows);
  for (std::size_t target = 0; target < targets; ++target) {
    for (std::size_t row = 0; row < rows; ++row) {
      predicted[row] = answers[row * targets + target];
      errors[row] = std::abs(predicted[row] - outcomes.values[row * targets + target]);
    }
    inputs.emplace_back(nullptr, predicted);
    intervals.targets.push_back(fit_error_scale(errors, inputs, folds,
                                                std::clamp<std::size_t>(20'000 / targets, 20, 500),
                                                5e7 / static_cast<double>(targets)));
    inputs.pop_back();
  }
  return std::make_shared<Intervals>(std::move(intervals));
}

void report_intervals(Training& training, Report& report) {
  const std::shared_ptr<const Intervals> intervals = training.model().extras().intervals;
  if (!intervals || intervals->highest_level() < usual_level) return;
  IntervalScores& scores = report.intervals.emplace();
  scores.level = usual_level;
  scores.rows = intervals->rows;
  if (!report.test) return;

  const TrainingData& data = training.data();
  const Outcomes test = training.evaluator().outcomes(Part::test);
  const Bounds bounds = intervals->around(test.predicted, data.setup.encoder,
                                          data.source_of(Part::test), test.rows, usual_level);
  double covered = 0;
  double width = 0;
  for (std::size_t at = 0; at < test.values.size(); ++at) {
    if (test.values[at] >= bounds.low[at] && test.values[at] <= bounds.high[at]) ++covered;
    width += bounds.high[at] - bounds.low[at];
  }
  scores.coverage = covered / static_cast<double>(test.values.size());
  scores.width = width / static_cast<double>(test.values.size());

  // Both samples vary, and chance passes 2.3 deviations once in a hundred times.
  const double variance =
      usual_level * (1 - usual_level) * (1 / data.setup.cases(Part::test) + 1 / intervals->cases);
  if (scores.coverage >= usual_level - 2.3 * std::sqrt(variance)) return;
  report.notes.push_back(
      join({"The ", 100 * usual_level, "% intervals cover only ", std::round(100 * scores.coverage),
            "% of the test rows. Those rows have larger errors than the ones that ",
            "the intervals come from, so expect the same of new rows."}));
}

}  // namespace netling
