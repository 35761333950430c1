#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/fields.h"
#include "metrics/outcomes.h"

// Each function here needs at least one row.
namespace netling {

class ClassRanks;

struct ClassScores {
  std::string label;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double support = 0;
  NETLING_FIELDS(label, precision, recall, f1, support)
};

/// Means over the classes that occur or are predicted.
struct MacroScores {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  NETLING_FIELDS(precision, recall, f1)
};

/// The scores of plain answers, which come without a network.
struct AnswerScores {
  Measure accuracy;
  Measure f1;
  Measure average_precision;
  Measure r2;
  Measure rmse;
  Measure mae;
  NETLING_FIELDS(accuracy, f1, average_precision, r2, rmse, mae)
};

struct TargetScores {
  Measure r2;
  double rmse = 0;
  double mae = 0;
  NETLING_FIELDS(r2, rmse, mae)
};

/// The scores of repeating the last season.
struct SeasonScores {
  Measure accuracy;
  Measure r2;
  Measure rmse;
  Measure mae;
  /// `year`, `week` or `day`, or `value` where the times have no cycle and the last is repeated.
  std::string season;
  NETLING_FIELDS(accuracy, r2, rmse, mae, season)
};

/// How well a text's next characters are predicted.
struct TextScores {
  /// In nats a character.
  double loss = 0;
  /// e to the loss: as unsure as a fair choice among this many characters.
  double perplexity = 0;
  NETLING_FIELDS(loss, perplexity)
};

/// The scores of counting in the training text, which needs no network.
struct CountingScores {
  /// Of predicting by how often each character occurs.
  TextScores characters;
  /// Of predicting by how often it follows the character before it.
  TextScores pairs;
  NETLING_FIELDS(characters, pairs)
};

/// Scores on one set of rows, by scikit-learn's definitions. One that is undefined is absent.
struct Scores {
  double loss = 0;
  /// With several labels, the share of rows in which every one is right.
  Measure accuracy;
  /// With two classes these three are the positive class's. With more, or several labels, they are
  /// the macro means.
  Measure precision;
  Measure recall;
  Measure f1;
  /// With more than two classes, the mean of each class against the rest.
  Measure auc;
  Measure average_precision;
  std::optional<MacroScores> macro;
  /// With several labels: of all their answers together, and the share of those that are wrong.
  std::optional<MacroScores> micro;
  Measure hamming_loss;
  std::optional<std::vector<ClassScores>> classes;
  /// Rows are the actual classes and columns the predicted, in the order of `labels`.
  std::optional<std::vector<std::vector<double>>> confusion;
  /// In the target's own units. With several targets, the means of `targets`.
  Measure r2;
  Measure rmse;
  Measure mae;
  std::optional<Named<TargetScores>> targets;
  /// The scores of always answering the training rows' commonest class, or their mean.
  std::optional<AnswerScores> baseline;
  /// For rows that are held out by time.
  std::optional<SeasonScores> last_season;
  /// For language: e to the loss, which is in nats for each of this many `characters`.
  Measure perplexity;
  Measure characters;
  std::optional<CountingScores> counting;
  /// For reconstruction: the error that 99 in 100 of the rows stay within.
  Measure high_error;
  /// Set when only this many of the rows were scored.
  Measure sampled;
  NETLING_FIELDS(loss, accuracy, precision, recall, f1, auc, average_precision, macro, micro,
                 hamming_loss, classes, confusion, r2, rmse, mae, targets, baseline, last_season,
                 perplexity, characters, counting, high_error, sampled)
};

/// Each score's mean and deviation over the folds that have it.
struct Folds {
  Scores mean;
  Scores deviation;
  std::vector<Scores> each;
  NETLING_FIELDS(mean, deviation, each)
};

/// `positive` is the class that two-class scores are about, or -1. `commonest` is the class that
/// the baseline always answers. A ratio with nothing to divide by is 0. With `ranks` of the
/// same rows, `outcomes` needs no probabilities.
Scores classification_scores(const Outcomes& outcomes, std::span<const std::string> labels,
                             int positive, int commonest, const ClassRanks* ranks = nullptr);

/// `means` is what the baseline always answers for each target.
Scores regression_scores(const Outcomes& outcomes, std::span<const std::string> targets,
                         std::span<const double> means);

/// Of other `answers` to the same rows: classes or values.
AnswerScores answer_scores(Outcomes outcomes, std::span<const double> answers);

/// Accuracy, or the targets' mean R² (NaN when undefined).
double main_score(const Outcomes& outcomes);

/// Supports and confusion matrices are averaged like the rest.
Folds fold_scores(std::vector<Scores> each);

/// A mean, and a deviation that divides by n, as NumPy's does.
struct Spread {
  double mean = 0;
  double deviation = 0;
};

Spread spread_of(std::span<const double> values);

}  // namespace netling
