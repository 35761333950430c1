#include <algorithm>
#include <cmath>

#include "data/table.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

const Json one_neuron = R"({"target": "y", "loss": "squaredError", "epochs": 300,
  "layers": [{"type": "dense", "units": 1, "activation": "sigmoid", "weights": [[0.6]],
    "biases": [0.9]}], "optimizer": {"type": "sgd", "learningRate": 0.15}})"_recipe;

std::vector<Row> sample_of(const Dataset& data, const char* target, int size, int seed = 1) {
  return Problem(data, {{"target", target}, {"size", size}, {"seed", seed}}).rows();
}

}  // namespace

TEST_CASE("one neuron learns one answer, by the steps of the formula") {
  double weight = 0.6;
  double bias = 0.9;
  for (int step = 0; step < 300; ++step) {
    const double output = 1 / (1 + std::exp(-weight - bias));
    const double gradient = 2 * output * output * (1 - output);  // of output²
    weight -= 0.15 * gradient;
    bias -= 0.15 * gradient;
  }
  for (const char* csv : {"x,y\n1,0\n", "x,y\n1,0\n1,0\n"}) {
    const Dataset data = read_table(csv);
    Run run = finished_run(data, one_neuron);
    const std::vector<float> weights = weights_of(run);
    CHECK(weights[0] == doctest::Approx(weight).epsilon(1e-4));  // float32 over 300 steps
    CHECK(weights[1] == doctest::Approx(bias).epsilon(1e-4));
    CHECK(run.report()["task"] == "regression");
    Run again = finished_run(data, run.recipe());
    CHECK(weights_of(again) == weights);
  }
}

TEST_CASE("a single answer is a class where the recipe or its spelling says so") {
  const auto labels = [](const char* csv, const Json& changes) {
    Run run = finished_run(read_table(csv), with(one_neuron, changes));
    CHECK(run.report()["train"]["accuracy"] == 1);
    return Json(run.current().encoder().labels()).dump();
  };
  CHECK(labels("x,y\n1,0\n", {{"task", "classification"}}) == R"(["0","1"])");
  CHECK(labels("x,y\n1,Yes\n", Json::object()) == R"(["no","Yes"])");
  CHECK(labels("x,y\n1,2\n", R"({"loss": "crossEntropy",
    "layers": [{"type": "dense", "units": 3, "activation": "softmax"}]})"_recipe) ==
        R"(["0","1","2"])");

  std::string many = "x,y\n";
  for (int row = 0; row < 30; ++row) many += join({row % 7, ",0\n"});
  CHECK(refusal([&] { Run(read_table(many), one_neuron); }) == doctest::Contains("same target"));
}

TEST_CASE("size takes each class in its share, and larger samples hold smaller ones") {
  const Dataset data = made_up_table(2000);
  const Problem whole(data, {{"target", "band"}});
  const Problem part(data, {{"target", "band"}, {"size", 100}, {"seed", 1}});
  CHECK(part.rows().size() == 100);
  CHECK(part.split().train.size() + part.split().validation.size() + part.split().test.size() ==
        100);
  for (std::size_t label = 0; label < 3; ++label) {
    CHECK(std::abs(part.class_counts()[label] - whole.class_counts()[label] / 20.0) <= 1);
  }
  CHECK(Problem(data, with(part.settings(), {{"seed", 1}})).rows() == part.rows());
  CHECK(std::ranges::includes(sample_of(data, "band", 300), part.rows()));
  CHECK(sample_of(data, "band", 100, 2) != part.rows());
  CHECK(sample_of(data, "band", 5000).size() == 2000);
  CHECK(Problem(data, {{"target", "rare"}, {"size", 2}}).class_counts()[1] == 1);

  // Ten rows of a number come from its ten tenths.
  const std::vector<double>& amounts = data.table().columns.back().numbers;
  std::vector<std::ptrdiff_t> tenths;
  for (const Row row : sample_of(data, "amount", 10)) {
    tenths.push_back(std::ranges::count_if(amounts, [&](double x) { return x < amounts[row]; }) /
                     200);
  }
  std::ranges::sort(tenths);
  CHECK(tenths == std::vector<std::ptrdiff_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("a small run has scores at every point of its curves") {
  const Run run = finished_run(made_up_table(), small_recipe("side"));
  CHECK(run.history().size() > 50);
  for (const HistoryPoint& point : run.history()) {
    CHECK(!std::isnan(point.score + point.validation_loss + point.validation_score));
  }
}

TEST_CASE("a short run of a large network, which nobody watches, is scored at each epoch only") {
  Json recipe = with(small_recipe("side"), {{"epochs", 2}});
  recipe["layers"][0]["units"] = 20'000;
  const Run run = finished_run(made_up_table(), recipe);
  std::vector<double> scored;
  for (const HistoryPoint& point : run.history()) {
    if (!std::isnan(point.validation_loss)) scored.push_back(point.epoch);
  }
  CHECK(scored == std::vector{1.0, 2.0});
}

}  // namespace netling::run_tests
