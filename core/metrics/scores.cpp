#include "metrics/scores.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "metrics/class_ranks.h"
#include "metrics/curve.h"

namespace netling {
namespace {

constexpr double undefined_score = std::numeric_limits<double>::quiet_NaN();

/// The mean of the values that are defined.
class Mean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    sum_ += value;
    ++count_;
  }
  [[nodiscard]] double value() const { return count_ > 0 ? sum_ / count_ : undefined_score; }

 private:
  double sum_ = 0;
  int count_ = 0;
};

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// What to multiply numbers up to `largest` by, so that their squares do not vanish. A power of
/// two changes no digit.
double magnifier(double largest) { return largest < 1e-100 ? 0x1p600 : 1; }

/// Precision, recall and F1, averaged over the classes that are added.
struct Retrieval {
  Mean precision, recall, f1;

  void add(double right, double predicted, double actual) {
    precision.add(ratio(right, predicted));
    recall.add(ratio(right, actual));
    f1.add(ratio(2 * right, predicted + actual));
  }
  [[nodiscard]] MacroScores means() const {
    return {precision.value(), recall.value(), f1.value()};
  }
};

/// R², RMSE and MAE, averaged over the targets that are added.
struct Errors {
  Mean r2, rmse, mae;

  /// Adds one target. With `constant`, that is the answer for every row.
  void add(const Outcomes& outcomes, std::size_t target, const double* constant = nullptr) {
    const std::size_t width = outcomes.predicted.width;
    const auto count = static_cast<double>(outcomes.predicted.count);
    const auto answer = [&](std::size_t i) {
      return constant != nullptr ? *constant : outcomes.predicted.values[i];
    };
    // Deviations from the first value are exactly 0 for a constant target, whose R² is undefined.
    const double first = outcomes.values[target];
    double mean = 0;
    double largest = 0;
    for (std::size_t i = target; i < outcomes.values.size(); i += width) {
      mean += outcomes.values[i] - first;
      largest = std::max(largest, std::abs(outcomes.values[i]) + std::abs(answer(i)));
    }
    mean /= count;

    const double scale = magnifier(largest);
    double squared = 0;
    double absolute = 0;
    double spread = 0;
    for (std::size_t i = target; i < outcomes.values.size(); i += width) {
      const double error = (answer(i) - outcomes.values[i]) * scale;
      const double deviation = (outcomes.values[i] - first - mean) * scale;
      squared += error * error;
      absolute += std::abs(error);
      spread += deviation * deviation;
    }
    r2.add(spread > 0 ? 1 - squared / spread : undefined_score);
    rmse.add(std::sqrt(squared / count) / scale);
    mae.add(absolute / count / scale);
  }
  template <class Any>
  void write(Any& scores) const {
    scores.r2 = r2.value();
    scores.rmse = rmse.value();
    scores.mae = mae.value();
  }
};

}  // namespace

Scores classification_scores(const Outcomes& outcomes, std::span<const std::string> labels,
                             int positive, int commonest, const ClassRanks* ranks) {
  const std::size_t size = labels.size();
  const auto count = static_cast<double>(outcomes.classes.size());
  std::vector<std::vector<double>> confusion(size, std::vector<double>(size));
  std::vector<double> actual(size);
  std::vector<double> predicted(size);
  for (std::size_t row = 0; row < outcomes.classes.size(); ++row) {
    ++confusion[outcomes.classes[row]][outcomes.predicted.classes[row]];
    ++actual[outcomes.classes[row]];
    ++predicted[outcomes.predicted.classes[row]];
  }

  std::vector<ClassScores> classes;
  Retrieval macro;
  Retrieval leading;
  Mean auc;
  Mean average_precision;
  Mean prevalence;  // the average precision of any constant answer
  for (std::size_t label = 0; label < size; ++label) {
    const double right = confusion[label][label];
    Retrieval own;
    own.add(right, predicted[label], actual[label]);
    const auto [precision, recall, f1] = own.means();
    classes.push_back({labels[label], precision, recall, f1, actual[label]});

    if (actual[label] + predicted[label] > 0) macro.add(right, predicted[label], actual[label]);
    if (std::cmp_equal(label, positive)) leading = own;
    const bool ranked = positive < 0 || std::cmp_equal(label, positive);
    if (ranked && actual[label] > 0 && actual[label] < count) {
      const auto own_class = static_cast<int>(label);
      const Curve curve = ranks != nullptr ? ranks->curve(own_class) : Curve(outcomes, own_class);
      auc.add(curve.auc());
      average_precision.add(curve.average_precision());
      prevalence.add(actual[label] / count);
    }
  }

  const auto [precision, recall, f1] = (positive >= 0 ? leading : macro).means();
  Scores scores;
  scores.loss = outcomes.loss;
  scores.accuracy = main_score(outcomes);
  scores.precision = precision;
  scores.recall = recall;
  scores.f1 = f1;
  scores.auc = auc.value();
  scores.average_precision = average_precision.value();
  scores.macro = macro.means();
  scores.classes = std::move(classes);
  scores.confusion = std::move(confusion);
  AnswerScores& baseline = scores.baseline.emplace();
  baseline.accuracy = actual[commonest] / count;
  baseline.average_precision = prevalence.value();
  return scores;
}

Scores regression_scores(const Outcomes& outcomes, std::span<const std::string> targets,
                         std::span<const double> means) {
  Errors all;
  Errors baseline;
  Named<TargetScores> by_target;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    all.add(outcomes, target);
    baseline.add(outcomes, target, &means[target]);
    if (targets.size() == 1) continue;
    Errors own;
    own.add(outcomes, target);
    own.write(by_target.items.emplace_back(targets[target], TargetScores()).second);
  }

  Scores scores;
  scores.loss = outcomes.loss;
  all.write(scores);
  if (targets.size() > 1) scores.targets = std::move(by_target);
  baseline.write(scores.baseline.emplace());
  return scores;
}

AnswerScores answer_scores(Outcomes outcomes, std::span<const double> answers) {
  AnswerScores scores;
  if (!outcomes.classes.empty()) {
    outcomes.predicted.classes.assign(answers.begin(), answers.end());
    scores.accuracy = main_score(outcomes);
    return scores;
  }
  outcomes.predicted.values.assign(answers.begin(), answers.end());
  Errors errors;
  for (std::size_t target = 0; target < outcomes.predicted.width; ++target) {
    errors.add(outcomes, target);
  }
  errors.write(scores);
  return scores;
}

double main_score(const Outcomes& outcomes) {
  if (outcomes.classes.empty()) {
    Errors errors;
    for (std::size_t target = 0; target < outcomes.predicted.width; ++target) {
      errors.add(outcomes, target);
    }
    return errors.r2.value();
  }
  std::size_t right = 0;
  for (std::size_t row = 0; row < outcomes.classes.size(); ++row) {
    right += static_cast<std::size_t>(outcomes.classes[row] == outcomes.predicted.classes[row]);
  }
  return static_cast<double>(right) / static_cast<double>(outcomes.classes.size());
}

Spread spread_of(std::span<const double> values) {
  Mean mean;
  double largest = 0;
  for (const double value : values) {
    mean.add(value);
    largest = std::max(largest, std::abs(value));
  }
  const double scale = magnifier(largest);
  Mean variance;
  for (const double value : values) {
    const double deviation = (value - mean.value()) * scale;
    variance.add(deviation * deviation);
  }
  return {mean.value(), std::sqrt(variance.value()) / scale};
}

}  // namespace netling
