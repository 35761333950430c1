#include "metrics/scores.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>
#include <vector>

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
  void write(Json& scores) const {
    put_score(scores, "precision", precision.value());
    put_score(scores, "recall", recall.value());
    put_score(scores, "f1", f1.value());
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
  void write(Json& scores) const {
    put_score(scores, "r2", r2.value());
    put_score(scores, "rmse", rmse.value());
    put_score(scores, "mae", mae.value());
  }
};

/// The mean and the deviation of like JSON values, number by number. Text is kept.
std::pair<Json, Json> summarise(const std::vector<const Json*>& each) {
  const Json& first = *each.front();
  if (first.is_number()) {
    Mean mean;
    Mean variance;
    double largest = 0;
    for (const Json* one : each) {
      mean.add(*one);
      largest = std::max(largest, std::abs(one->get<double>()));
    }
    const double scale = magnifier(largest);
    for (const Json* one : each) {
      variance.add(std::pow((one->get<double>() - mean.value()) * scale, 2));
    }
    return {mean.value(), std::sqrt(variance.value()) / scale};
  }
  if (!first.is_structured()) return {first, first};

  std::pair<Json, Json> summary;
  const auto add = [&](const auto& key, const auto& has) {
    std::vector<const Json*> values;
    for (const Json* one : each) {
      if (has(*one)) values.push_back(&(*one)[key]);
    }
    std::tie(summary.first[key], summary.second[key]) = summarise(values);
  };
  for (const Json* one : each) {
    if (one->is_array()) {
      for (std::size_t i = summary.first.size(); i < one->size(); ++i) {
        add(i, [&](const Json& list) { return i < list.size(); });
      }
      continue;
    }
    for (auto entry = one->begin(); entry != one->end(); ++entry) {
      if (summary.first.contains(entry.key())) continue;
      add(entry.key(), [&](const Json& object) { return object.contains(entry.key()); });
    }
  }
  return summary;
}

}  // namespace

void put_score(Json& scores, const char* name, double value) {
  if (std::isfinite(value)) scores[name] = value;
}

Json classification_scores(const Outcomes& outcomes, std::span<const std::string> labels,
                           int positive, int commonest) {
  const std::size_t size = labels.size();
  const auto count = static_cast<double>(outcomes.classes.size());
  std::vector<int> confusion(size * size);
  std::vector<int> actual(size);
  std::vector<int> predicted(size);
  for (std::size_t row = 0; row < outcomes.classes.size(); ++row) {
    ++confusion[outcomes.classes[row] * size + outcomes.predicted.classes[row]];
    ++actual[outcomes.classes[row]];
    ++predicted[outcomes.predicted.classes[row]];
  }

  Json classes;
  Json matrix;
  Retrieval macro;
  Retrieval leading;
  Mean auc;
  Mean average_precision;
  Mean prevalence;  // the average precision of any constant answer
  for (std::size_t label = 0; label < size; ++label) {
    const int right = confusion[label * size + label];
    Retrieval own;
    own.add(right, predicted[label], actual[label]);
    Json& entry = classes[label];
    entry["label"] = labels[label];
    own.write(entry);
    entry["support"] = actual[label];
    Json& line = matrix[label];
    for (std::size_t other = 0; other < size; ++other) {
      line.push_back(confusion[label * size + other]);
    }

    if (actual[label] + predicted[label] > 0) macro.add(right, predicted[label], actual[label]);
    if (std::cmp_equal(label, positive)) leading = own;
    const bool ranked = positive < 0 || std::cmp_equal(label, positive);
    if (ranked && actual[label] > 0 && actual[label] < count) {
      const Curve curve(outcomes, static_cast<int>(label));
      auc.add(curve.auc());
      average_precision.add(curve.average_precision());
      prevalence.add(actual[label] / count);
    }
  }

  Json scores;
  put_score(scores, "loss", outcomes.loss);
  put_score(scores, "accuracy", main_score(outcomes));
  (positive >= 0 ? leading : macro).write(scores);
  put_score(scores, "auc", auc.value());
  put_score(scores, "averagePrecision", average_precision.value());
  macro.write(scores["macro"]);
  scores["classes"] = std::move(classes);
  scores["confusion"] = std::move(matrix);
  put_score(scores["baseline"], "accuracy", actual[commonest] / count);
  put_score(scores["baseline"], "averagePrecision", prevalence.value());
  return scores;
}

Json regression_scores(const Outcomes& outcomes, std::span<const std::string> targets,
                       std::span<const double> means) {
  Errors all;
  Errors baseline;
  Json by_target;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    all.add(outcomes, target);
    baseline.add(outcomes, target, &means[target]);
    if (targets.size() == 1) continue;
    Errors own;
    own.add(outcomes, target);
    own.write(by_target[targets[target]]);
  }

  Json scores;
  put_score(scores, "loss", outcomes.loss);
  all.write(scores);
  if (targets.size() > 1) scores["targets"] = std::move(by_target);
  baseline.write(scores["baseline"]);
  return scores;
}

Json answer_scores(Outcomes outcomes, std::span<const double> answers) {
  Json scores;
  if (!outcomes.classes.empty()) {
    outcomes.predicted.classes.assign(answers.begin(), answers.end());
    put_score(scores, "accuracy", main_score(outcomes));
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

Json fold_scores(const Json& each) {
  std::vector<const Json*> folds;
  for (const Json& scores : each) folds.push_back(&scores);
  Json summary;
  auto [mean, deviation] = summarise(folds);
  summary["mean"] = std::move(mean);
  summary["deviation"] = std::move(deviation);
  summary["each"] = each;
  return summary;
}

Json rank_by(const Json& list, double (*key)(const Json&)) {
  std::multimap<double, const Json*> order;
  for (const Json& entry : list) {
    const double value = key(entry);
    order.emplace(std::isnan(value) ? std::numeric_limits<double>::infinity() : value, &entry);
  }
  Json ranked = Json::array();
  for (const auto& [value, entry] : order) ranked.push_back(*entry);
  return ranked;
}

}  // namespace netling
