#include <cmath>

#include "data/table.h"
#include "explanation/support.h"
#include "training/from/starting_point.h"
#include "training/procedure.h"

namespace netling::run_tests {
namespace {

using doctest::Approx;
using doctest::Contains;

/// `y` is `x` plus normal noise, whose deviation is 0.05 at the `calm` site and 0.5 at the `wild`.
Dataset noisy_table(int rows, int seed = 1, float louder = 1) {
  Random random(seed);
  std::string csv = "x,site,y\n";
  for (int row = 0; row < rows; ++row) {
    const float x = random.uniform(-2, 2);
    const bool is_wild = random.below(2) == 0;
    csv += join({x, is_wild ? ",wild," : ",calm,",
                 x + louder * (is_wild ? 0.5 : 0.05) * random.normal(), "\n"});
  }
  return read_table(csv);
}

Json line_recipe(const Json& changes = Json::object()) {
  return with(R"({"target": "y", "layers": [{"type": "dense", "units": 1, "activation": "linear"}],
      "optimizer": {"type": "adam", "learningRate": 0.05}, "schedule": {"type": "cosine"},
      "batchSize": 32, "epochs": 6, "split": {"validation": 0.3, "test": 0.2}})"_recipe,
              changes);
}

Bounds bounds_for(Model& model, const Dataset& data, double level) {
  return model.intervals(data, model.predict(data), level);
}

double coverage(Model& model, const Dataset& data, double level) {
  const auto [low, high] = bounds_for(model, data, level);
  const std::vector<double>& truth = data.table().columns.back().numbers;
  double covered = 0;
  for (std::size_t row = 0; row < truth.size(); ++row)
    covered += truth[row] >= low[row] && truth[row] <= high[row] ? 1 : 0;
  return covered / static_cast<double>(truth.size());
}

TEST_CASE("a model keeps its intervals when it goes on with few rows, and not with many") {
  const Model first = trained(noisy_table(400), line_recipe());
  const RunOptions options{.from = starting_point(first)};
  const Dataset few = noisy_table(20, 2);
  Run run = finished_run(few, Json::object(), options);
  run.learn(few);
  Model second = Run::resume(few, run.checkpoint()).model();
  CHECK(second.report()["intervals"]["rows"] == 120);
  // Three standard errors, of 120 held-out rows.
  CHECK(std::abs(coverage(second, noisy_table(1000, 3), 0.9) - 0.9) < 0.085);
  CHECK(trained(noisy_table(300, 2), Json::object(), options).report()["intervals"]["rows"] == 90);
}

TEST_CASE("intervals cover their share of new rows, and are wider where errors are larger") {
  const Dataset fresh = noisy_table(1000, 2);
  Model made =
      trained(noisy_table(1000), line_recipe({{"members", 4}, {"earlyStopping", Json::object()}}),
              {.test = fresh});
  Model model = Model::load(made.save());
  // The validation rows, and a seventh of the training rows for each of two members.
  CHECK(model.report()["intervals"]["rows"] == 500);
  // Three standard errors, of 500 held-out rows and 1,000 new ones.
  CHECK(std::abs(coverage(model, fresh, 0.9) - 0.9) < 0.05);
  CHECK(std::abs(coverage(model, fresh, 0.5) - 0.5) < 0.085);
  CHECK(model.report()["intervals"]["coverage"] == Approx(coverage(model, fresh, 0.9)));
  CHECK(model.summary() == Contains("90% intervals come from 500 held-out rows. They cover "));

  const Dataset sites = read_table("x,site\n0,calm\n0,wild\n");
  const auto [low, high] = bounds_for(model, sites, 0.9);
  CHECK((high[0] - low[0]) / (2 * 1.645 * 0.05) == Approx(1).epsilon(0.25));
  CHECK((high[1] - low[1]) / (2 * 1.645 * 0.5) == Approx(1).epsilon(0.12));
  CHECK(bounds_for(made, sites, 0.9).low == low);
}

TEST_CASE("with few rows an interval is the conformal quantile of the held-out errors") {
  const Dataset data = noisy_table(65);
  Run run = finished_run(data, line_recipe());
  const Outcomes held = run.outcomes(Part::validation);
  std::vector<double> errors;
  errors.reserve(held.values.size());
  for (std::size_t at = 0; at < held.values.size(); ++at) {
    errors.push_back(std::abs(held.values[at] - held.predicted.values[at]));
  }
  std::ranges::sort(errors);
  const auto count = static_cast<double>(errors.size());
  Model model = run.model();
  for (const double level : {0.5, 0.8, 0.9}) {
    const auto [low, high] = bounds_for(model, data, level);
    const auto rank = static_cast<std::size_t>(std::ceil((count + 1) * level - 1e-9));
    CHECK((high[0] - low[0]) / 2 == Approx(errors[rank - 1]).epsilon(1e-4));
  }
  CHECK(refusal([&] { bounds_for(model, data, 0.99); }) == Contains("too few for a level of 0.99"));
  CHECK(refusal([&] { bounds_for(model, data, 90); }) == Contains("For 90%, give 0.9."));

  CHECK(model.score(data).csv.starts_with("x,site,y,prediction,low,high\n"));
  CHECK(model.score(data, 0).csv.starts_with("x,site,y,prediction\n"));
  model.set_bias("y1", 1);
  CHECK(refusal([&] { bounds_for(model, data, 0.9); }) == Contains("has no intervals"));
  CHECK(model.score(data).csv.starts_with("x,site,y,prediction\n"));
}

TEST_CASE("rows that were learnt from give no intervals, and a refit keeps the earlier ones") {
  const Dataset data = noisy_table(300);
  Model unsure = trained(data, line_recipe({{"split", {{"validation", 0}}}}));
  CHECK(refusal([&] { bounds_for(unsure, data, 0.9); }) == Contains("held no rows out"));

  Run run = finished_run(data, line_recipe());
  Model first = run.model();
  Procedure procedure(run, line_recipe(), {}, true);
  REQUIRE(procedure.proceed(run));
  run.advance();
  REQUIRE(!procedure.proceed(run));
  Model refitted = procedure.finish(std::move(run));
  CHECK(weights_of(refitted) != weights_of(first));
  CHECK(refitted.to_file().parts["intervals"] == first.to_file().parts["intervals"]);
  CHECK(refitted.report()["intervals"] == first.report()["intervals"]);
}

TEST_CASE("the rows of one group count as one case") {
  std::string csv = "person,x,y\n";
  for (int row = 0; row < 240; ++row)
    csv += join({"p", row / 20, ",", std::sin(row), ",", std::cos(row / 20), "\n"});
  const Dataset data = read_table(csv);
  Model model =
      trained(data, line_recipe({{"split", {{"group", "person"}, {"validation", 0.25}}}}));
  CHECK(model.extras().intervals->cases == 3);
  CHECK(refusal([&] { bounds_for(model, data, 0.9); }) == Contains("in a few groups"));
  CHECK(!model.report().contains("intervals"));
}

TEST_CASE("a report says when the intervals cover too few test rows") {
  const Model model = trained(noisy_table(300), line_recipe(), {.test = noisy_table(200, 2, 4)});
  CHECK(has_note(model.report(), "The 90% intervals cover only "));
}

TEST_CASE("intervals that do not fit the encoder are refused") {
  const ModelFile file = trained(noisy_table(400), line_recipe()).to_file();
  for (const char* place : {"/targets", "/targets/0/quantiles", "/targets/0/factors/0/factors"}) {
    ModelFile damaged = file;
    damaged.parts["intervals"].at(Json::json_pointer(place)) = Json::array();
    CHECK(refusal([&] { Model::load(write_model_file(damaged)); }) == Contains("bad-model"));
  }
}

}  // namespace
}  // namespace netling::run_tests
