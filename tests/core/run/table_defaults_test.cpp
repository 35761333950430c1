#include "training/table_defaults.h"

#include "run/support.h"

namespace netling::run_tests {
namespace {

Workload table_workload(double rows) {
  Workload workload{
      .inputs = Shape::flat(3), .classes = 2, .train_rows = rows, .has_validation = true};
  workload.inputs.numbers = {{0, "x", 0, 1, {-1, 0, 1}}};
  return workload;
}

std::vector<Candidate> table_candidates(const Workload& workload, const char* stated = "{}") {
  return table_recipes(StatedRecipe(Json::parse(stated)), workload, {});
}

Recipe table_default(double rows, const char* stated = "{}") {
  return table_candidates(table_workload(rows), stated).front().recipe;
}

/// In multiply-adds of the hidden layers, near enough.
double work_at(double rows, const char* stated = "{}") {
  const Recipe recipe = table_default(rows, stated);
  const double units = recipe.layers()[0]["units"];
  const double muon = recipe.optimizer.type == "muon" ? 10 * units / (3 * recipe.batch_size) : 0;
  return recipe.members * recipe.epochs * rows * units * units * (1 + muon);
}

TEST_CASE("a table's default is an ensemble with embeddings, whose members stop early") {
  const Recipe recipe = table_default(10'000);
  CHECK(recipe.effort == Effort::standard);
  CHECK(recipe.members > 1);
  CHECK(recipe.network["embeddings"]["numbers"] == "piecewiseLinear");
  CHECK(recipe.early_stopping);
  CHECK(recipe.averaging > 0.9);
  CHECK(recipe.l1 == 0);
  CHECK(!recipe.temperature);
}

TEST_CASE("a table's default spends more at each effort, and no faster than the rows grow") {
  for (const double rows : {200.0, 4000.0, 100'000.0}) {
    CHECK(2 * work_at(rows, R"({"effort": "quick"})") < work_at(rows));
    CHECK(2 * work_at(rows) < work_at(rows, R"({"effort": "best"})"));
  }
  CHECK(work_at(1e6) < 5 * work_at(1e5));
  CHECK(work_at(1e7) <= 10 * work_at(1e6));
}

TEST_CASE("a table's default keeps what is stated") {
  const Recipe recipe = table_default(10'000, R"({"effort": "best", "members": 1, "epochs": 7,
      "batchSize": "all", "embeddings": {"numbers": "none"}, "optimizer": {"type": "rmsprop"}})");
  CHECK(recipe.members == 1);
  CHECK(recipe.epochs == 7);
  CHECK(recipe.batch_size == all_rows);
  CHECK(recipe.network["embeddings"]["numbers"] == "none");
  CHECK(recipe.optimizer.type == "rmsprop");
  // The epochs run in full, so a penalty takes the place of stopping.
  CHECK(!recipe.early_stopping);
  CHECK(recipe.l1 > 0);
}

TEST_CASE("a table's default compares small networks for few rows, and for a forecast") {
  CHECK(table_candidates(table_workload(100)).size() == 4);
  CHECK(!table_default(100).network.contains("embeddings"));
  CHECK(table_default(20).members == 1);

  Workload forecast = table_workload(3000);
  forecast.is_forecast = true;
  const std::vector<Candidate> candidates = table_candidates(forecast);
  REQUIRE(candidates.size() == 5);
  CHECK(candidates[3].recipe.layers().size() == 1);
  CHECK(candidates[4].recipe.network.contains("embeddings"));
}

}  // namespace
}  // namespace netling::run_tests
