#include "metrics/scores.h"

#include "metrics/calibration_curve.h"
#include "metrics/curve.h"
#include "metrics/label_scores.h"
#include "metrics/summary.h"
#include "run/support.h"
#include "tasks/task_type.h"

namespace netling::run_tests {
namespace {

Json scikit_learn() { return Json::parse(read_test_file("reference/metrics.json")); }

/// Checks every number that `expected` has. Both sides work in float64, and differ by the order
/// of their sums.
void check_numbers(const Json& actual, const Json& expected) {
  const Json found = actual.flatten();
  const Json wanted = expected.flatten();
  for (const auto& entry : wanted.items()) {
    CAPTURE(entry.key());
    REQUIRE(found.contains(entry.key()));
    CHECK(found[entry.key()].get<double>() ==
          doctest::Approx(entry.value().get<double>()).epsilon(1e-9));
  }
}

template <class Number>
std::vector<Number> flattened(const Json& rows) {
  std::vector<Number> numbers;
  for (const Json& row : rows) {
    for (const Json& number : row) numbers.push_back(number);
  }
  return numbers;
}

Outcomes classified(const Json& example) {
  Outcomes outcomes;
  outcomes.classes = example["actual"].get<std::vector<std::int32_t>>();
  outcomes.predicted.count = outcomes.classes.size();
  outcomes.predicted.width = example["probabilities"][0].size();
  outcomes.predicted.probabilities = flattened<float>(example["probabilities"]);
  outcomes.predicted.decide({outcomes.predicted.width == 2 ? 1 : -1, example["threshold"]});
  return outcomes;
}

/// One target's rows, and the answers to them.
Json scored(const std::vector<double>& actual, const std::vector<double>& answers) {
  Outcomes outcomes;
  outcomes.values = actual;
  outcomes.predicted.values = answers;
  outcomes.predicted.count = actual.size();
  outcomes.predicted.width = 1;
  return as_json(
      regression_scores(outcomes, std::vector<std::string>{"y"}, std::vector{actual[0]}));
}

Json scored(const Outcomes& outcomes) {
  std::vector<std::string> labels{"a", "b", "c", "d"};
  labels.resize(outcomes.predicted.width);
  return as_json(classification_scores(outcomes, labels, labels.size() == 2 ? 1 : -1, 0));
}

TEST_CASE("calibration curves are scikit-learn's") {
  const Json cases = scikit_learn()["classification"];
  for (const Json& example : cases) {
    CAPTURE(example["name"]);
    for (const auto& [key, label] : {std::pair{"second", 1}, {"likeliest", -1}}) {
      const Calibration calibration = calibration_curve(classified(example), label);
      Json found{{"brier", calibration.brier}};
      for (const CalibrationBin& bin : calibration.bins) {
        found["predicted"].push_back(bin.predicted);
        found["observed"].push_back(bin.observed);
      }
      check_numbers(found, example["calibration"][key]);
      CHECK(found["observed"].size() == example["calibration"][key]["observed"].size());
    }
  }

  Outcomes outcomes;
  outcomes.classes = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1};
  outcomes.predicted = {10, 2, {}, std::vector(20, 0.5F), {}, {}};
  const Calibration halves = calibration_curve(outcomes, 1);
  CHECK(halves.error == doctest::Approx(0.3));
  // SciPy's binomtest(2, 10).proportion_ci(method="wilson").
  CHECK(halves.bins[0].low == doctest::Approx(0.0566822));
  CHECK(halves.bins[0].high == doctest::Approx(0.5098375));
}

TEST_CASE("classification scores and curves are scikit-learn's") {
  const Json cases = scikit_learn()["classification"];
  REQUIRE(cases.size() == 5);
  for (const Json& example : cases) {
    CAPTURE(example["name"]);
    Outcomes outcomes = classified(example);
    check_numbers(scored(outcomes), example["scores"]);
    if (!example.contains("curves")) continue;

    const Curve curve(outcomes, 1);
    check_numbers(as_json(curve.thinned()), example["curves"]);
    CHECK(as_json(curve.thinned())["recall"].size() == example["curves"]["recall"].size());
    outcomes.predicted.decide({1, curve.best_threshold()});
    check_numbers(scored(outcomes), {{"f1", example["bestF1"]}});
  }
}

TEST_CASE("regression scores are scikit-learn's") {
  const Json cases = scikit_learn()["regression"];
  REQUIRE(cases.size() == 2);
  for (const Json& example : cases) {
    CAPTURE(example["name"]);
    Outcomes outcomes;
    outcomes.values = flattened<double>(example["actual"]);
    outcomes.predicted.values = flattened<double>(example["predicted"]);
    outcomes.predicted.count = example["actual"].size();
    outcomes.predicted.width = example["means"].size();
    std::vector<std::string> targets{"0", "1", "2"};
    targets.resize(outcomes.predicted.width);
    const std::vector<double> means = example["means"];
    check_numbers(as_json(regression_scores(outcomes, targets, means)), example["scores"]);
    check_numbers({{"r2", main_score(outcomes)}}, {{"r2", example["scores"]["r2"]}});
  }
}

TEST_CASE("the scores of several labels are scikit-learn's") {
  const Json cases = scikit_learn()["multiLabel"];
  REQUIRE(cases.size() == 2);
  for (const Json& example : cases) {
    CAPTURE(example["name"]);
    Outcomes outcomes;
    outcomes.rows.resize(example["actual"].size());
    outcomes.values = flattened<double>(example["actual"]);
    outcomes.predicted.probabilities = flattened<float>(example["probabilities"]);
    outcomes.predicted.count = outcomes.rows.size();
    outcomes.predicted.width = 3;
    multi_label_task().decide(outcomes.predicted, {.label_thresholds = example["thresholds"]});
    const std::vector<std::string> labels{"a", "b", "c"};
    const std::vector<double> shares = example["shares"];
    check_numbers(as_json(label_scores(outcomes, labels, shares)), example["scores"]);
    check_numbers({{"f1", mean_f1(outcomes)}}, {{"f1", example["scores"]["f1"]}});
  }
}

TEST_CASE("scores that are undefined are left out") {
  const Json one_class = scored(classified(
      R"({"actual": [1, 1], "probabilities": [[0, 1], [0, 1]], "threshold": 0.5})"_recipe));
  CHECK(one_class["accuracy"] == 1);
  CHECK_FALSE(one_class.contains("auc"));
  CHECK_FALSE(one_class.contains("averagePrecision"));

  const Json constant = scored({0.1, 0.1, 0.1}, {0.1, 0.1, 0.4});
  CHECK_FALSE(constant.contains("r2"));
  check_numbers(constant, {{"mae", 0.1}});
}

TEST_CASE("errors whose squares are too small for a double are not scored as 0") {
  constexpr double tiny = 0x1p-1000;  // a power of two, so that every result is exact
  const Json scores = scored({0, 4 * tiny}, {tiny, 3 * tiny});
  CHECK(scores["r2"] == 0.75);
  CHECK(scores["rmse"] == tiny);
  CHECK(spread_of(std::vector{tiny, 3 * tiny}).deviation == tiny);
}

TEST_CASE("a long curve is thinned and keeps its ends") {
  Random random(3);
  Outcomes outcomes;
  outcomes.predicted.count = 5000;
  outcomes.predicted.width = 1;
  for (int row = 0; row < 5000; ++row) {
    outcomes.predicted.probabilities.push_back(random.uniform());
    outcomes.classes.push_back(static_cast<int>(random.below(2)));
  }
  const Json curves = as_json(Curve(outcomes, 0).thinned(100));
  CHECK(curves["recall"].size() > 90);    // each gap overshoots by up to one row
  CHECK(curves["recall"].size() <= 102);  // the two ends come on top
  CHECK(curves["recall"].front() == 0);
  CHECK(curves["recall"].back() == 1);
  CHECK(curves["falsePositiveRate"].back() == 1);
}

TEST_CASE("folds give each score's mean and deviation over the folds that have it") {
  std::vector<Scores> each(2);
  each[0].loss = 1;
  each[0].classes = {{.label = "a", .f1 = 0.5}};
  each[1].loss = 3;
  each[1].auc = 0.75;
  each[1].classes = {{.label = "a", .f1 = 1}};
  const Folds folds = fold_scores(each);
  CHECK(as_json(folds.mean) == R"({"loss": 2, "auc": 0.75, "classes": [
    {"label": "a", "precision": 0, "recall": 0, "f1": 0.75, "support": 0}]})"_recipe);
  CHECK(as_json(folds.deviation) == R"({"loss": 1, "auc": 0, "classes": [
    {"label": "a", "precision": 0, "recall": 0, "f1": 0.25, "support": 0}]})"_recipe);
  CHECK(folds.each.size() == 2);
}

TEST_CASE("the text report lines up scores, classes, the confusion matrix and notes") {
  const Json report =
      R"({"task": "classification", "rows": {"train": 12, "validation": 0, "test": 0},
    "headline": "accuracy", "epochs": 1, "recipe": {}, "notes": ["Mind\u001b this."],
    "train": {"loss": 0.0001234, "accuracy": 0.75, "baseline": {"accuracy": 0.5},
      "confusion": [[10, 0], [1, 1]], "classes": [
        {"label": "été", "precision": 1, "recall": 0.5, "f1": 0.25, "support": 10},
        {"label": "b", "precision": 0, "recall": 0, "f1": 0, "support": 2}]}})"_recipe;
  CHECK(summarise_report(read_json<Report>(report)) ==
        R"(Classification on 12 training, 0 validation and 0 test rows, after 1 epoch.

             train  guessing
Accuracy    0.7500    0.5000
Loss      1.23e-04

Class (train)  precision  recall      F1  rows
été               1.0000  0.5000  0.2500    10
b                 0.0000  0.0000  0.0000     2

Actual \ predicted  été  b
été                  10  0
b                     1  1

Notes
- Mind  this.
)");
}

}  // namespace
}  // namespace netling::run_tests
