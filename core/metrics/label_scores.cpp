#include "metrics/label_scores.h"

#include <utility>
#include <vector>

#include "metrics/curve.h"

namespace netling {
namespace {

/// How often a label is answered, is true, and is both.
struct LabelCounts {
  double answered = 0;
  double actual = 0;
  double right = 0;

  void add(double answer, double truth) {
    answered += answer;
    actual += truth;
    right += answer * truth;
  }
  [[nodiscard]] MacroScores scores() const {
    if (right == 0) return {};
    return {right / answered, right / actual, 2 * right / (answered + actual)};
  }
};

/// What some answers come to.
struct LabelTally {
  std::vector<LabelCounts> each;
  LabelCounts all;
  double right_rows = 0;

  /// `answer_at` takes a place in [row][label].
  template <class AnswerAt>
  LabelTally(const Outcomes& outcomes, AnswerAt answer_at) : each(outcomes.predicted.width) {
    for (std::size_t at = 0; at < outcomes.values.size();) {
      bool is_right = true;
      for (LabelCounts& label : each) {
        const double answer = answer_at(at);
        const double truth = outcomes.values[at++];
        label.add(answer, truth);
        all.add(answer, truth);
        is_right = is_right && answer == truth;
      }
      right_rows += is_right ? 1 : 0;
    }
  }
  explicit LabelTally(const Outcomes& outcomes)
      : LabelTally(outcomes, [&](std::size_t at) { return outcomes.predicted.values[at]; }) {}

  [[nodiscard]] MacroScores means() const {
    MacroScores sums;
    for (const LabelCounts& label : each) {
      const auto [precision, recall, f1] = label.scores();
      sums = {sums.precision + precision, sums.recall + recall, sums.f1 + f1};
    }
    const auto count = static_cast<double>(each.size());
    return {sums.precision / count, sums.recall / count, sums.f1 / count};
  }
};

}  // namespace

Outcomes as_two_classes(const Outcomes& outcomes, std::optional<std::size_t> label) {
  const Predictions& predicted = outcomes.predicted;
  Outcomes two;
  two.predicted.width = 2;
  for (std::size_t at = label.value_or(0); at < outcomes.values.size();
       at += label ? predicted.width : 1) {
    const float yes = predicted.probabilities[at];
    two.rows.push_back(outcomes.rows[at / predicted.width]);
    two.classes.push_back(static_cast<std::int32_t>(outcomes.values[at]));
    two.predicted.classes.push_back(static_cast<std::int32_t>(predicted.values[at]));
    two.predicted.probabilities.insert(two.predicted.probabilities.end(), {1 - yes, yes});
  }
  two.predicted.count = two.rows.size();
  return two;
}

Scores label_scores(const Outcomes& outcomes, std::span<const std::string> labels,
                    std::span<const double> shares) {
  const auto rows = static_cast<double>(outcomes.predicted.count);
  const LabelTally tally(outcomes);
  std::vector<ClassScores> classes;
  std::vector<double> aucs;
  std::vector<double> average_precisions;
  std::vector<double> prevalences;  // the average precision of any constant answer
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const LabelCounts& counts = tally.each[label];
    const auto [precision, recall, f1] = counts.scores();
    classes.push_back({labels[label], precision, recall, f1, counts.actual});
    if (counts.actual == 0 || counts.actual == rows) continue;
    const Curve curve(as_two_classes(outcomes, label), 1);
    aucs.push_back(curve.auc());
    average_precisions.push_back(curve.average_precision());
    prevalences.push_back(counts.actual / rows);
  }

  const MacroScores means = tally.means();
  Scores scores;
  scores.loss = outcomes.loss;
  scores.accuracy = tally.right_rows / rows;
  scores.precision = means.precision;
  scores.recall = means.recall;
  scores.f1 = means.f1;
  scores.auc = spread_of(aucs).mean;
  scores.average_precision = spread_of(average_precisions).mean;
  scores.macro = means;
  scores.micro = tally.all.scores();
  scores.hamming_loss = (tally.all.answered + tally.all.actual - 2 * tally.all.right) /
                        static_cast<double>(outcomes.values.size());
  scores.classes = std::move(classes);

  const LabelTally guessed(
      outcomes, [&](std::size_t at) { return shares[at % shares.size()] > 0.5 ? 1.0 : 0.0; });
  AnswerScores& baseline = scores.baseline.emplace();
  baseline.accuracy = guessed.right_rows / rows;
  baseline.f1 = guessed.means().f1;
  baseline.average_precision = spread_of(prevalences).mean;
  return scores;
}

double mean_f1(const Outcomes& outcomes) { return LabelTally(outcomes).means().f1; }

}  // namespace netling
