#include <numeric>

#include "run/support.h"

namespace netling::run_tests {
namespace {

/// The rows of a table, each as a table of its own.
std::vector<Dataset> one_by_one(const std::string& csv) {
  const std::string header = csv.substr(0, csv.find('\n') + 1);
  std::vector<Dataset> rows;
  for (std::size_t at = header.size(); at < csv.size(); at = csv.find('\n', at) + 1) {
    rows.push_back(read_table(header + csv.substr(at, csv.find('\n', at) + 1 - at)));
  }
  return rows;
}

TEST_CASE("learning rows one by one is training on them in batches of one") {
  const Dataset data = made_up_table(30);
  const Json recipe = with(small_recipe("side"), R"({"batchSize": 1, "shuffle": false,
    "split": {"validation": 0, "test": 0}})"_recipe);
  Run trained = finished_run(data, with(recipe, {{"epochs", 2}}));
  Run streamed = finished_run(data, with(recipe, {{"epochs", 1}}));
  streamed.learn(data);
  // Only Adam's kept state and count of steps give the same bits.
  CHECK(weights_of(streamed) == weights_of(trained));
  CHECK(streamed.progress()["step"] == 60);
  CHECK(has_note(streamed.report(), "also learnt from 30 rows"));
}

TEST_CASE("each loss is from before its row was learnt, however the rows are cut up") {
  const Json recipe =
      with(small_recipe("side"), {{"members", 2}, {"averaging", 0.9}, {"epochs", 2}});
  Run whole = finished_run(made_up_table(60), recipe);
  Run single = finished_run(made_up_table(60), recipe);
  const std::string csv = made_up_csv(12, 2);
  const std::vector<double> losses = whole.learn(read_table(csv));
  REQUIRE(losses.size() == 12);
  std::size_t at = 0;
  for (const Dataset& row : one_by_one(csv)) {
    const bool is_yes = row_objects(row, std::vector<Row>{0})[0]["side"] == "yes";
    const float right = single.current().predict(row).probabilities[is_yes ? 1 : 0];
    CHECK(losses[at] == doctest::Approx(-std::log(right)).epsilon(1e-4));  // float32
    CHECK(single.learn(row) == std::vector{losses[at++]});
  }
  CHECK(weights_of(single) == weights_of(whole));

  Run resumed = Run::resume(made_up_table(60), whole.checkpoint());
  CHECK(resumed.learn(read_table(csv)) == whole.learn(read_table(csv)));
}

TEST_CASE("a run whose schedule has ended still learns from a stream") {
  Run run = finished_run(made_up_table(40), with(small_recipe("amount"), R"({"epochs": 1,
    "schedule": {"type": "cosine"}})"_recipe));
  const std::vector<double> losses = run.learn(made_up_table(400, 2));
  CHECK(std::reduce(losses.end() - 50, losses.end()) <
        0.2 * std::reduce(losses.begin(), losses.begin() + 50));
}

TEST_CASE("with averaging, a stream leaves the moving average of its steps' weights") {
  const Json recipe = with(small_recipe("amount"), {{"epochs", 1}});
  Run plain(made_up_table(40), recipe);
  Run averaged(made_up_table(40), with(recipe, {{"averaging", 0.9}}));
  std::vector<float> expected = weights_of(plain);
  float steps = 0;
  for (const Dataset& row : one_by_one(made_up_csv(30, 2))) {
    plain.learn(row);
    averaged.learn(row);
    const std::vector<float> weights = weights_of(plain);
    const float share = 1 / (1 + 0.3F * steps++);
    for (std::size_t at = 0; at < weights.size(); ++at)
      expected[at] += share * (weights[at] - expected[at]);
  }
  const std::vector<float> found = weights_of(averaged);
  for (std::size_t at = 0; at < found.size(); ++at) {
    CHECK(found[at] == doctest::Approx(expected[at]).epsilon(1e-4));  // float32
  }
}

TEST_CASE("rows that cannot be learnt are refused, and change nothing") {
  Json recipe = with(small_recipe("amount"), {{"epochs", 1}, {"clipTarget", false}});
  Run run = finished_run(made_up_table(40), recipe);
  const std::vector<float> weights = weights_of(run);
  const auto learn = [&](const char* rows) {
    return refusal([&] { run.learn(read_table(join({"a,b,noise,colour,amount\n", rows}))); });
  };
  CHECK(learn("1,2,0.5,red,5000\n1,2,0.5,red,\n").starts_with("bad-data: Row 2 has no target"));
  CHECK(learn("1,2,0.5,red,5000\n1,2,0.5,red,1e40\n").starts_with("diverged"));
  CHECK(weights_of(run) == weights);
  CHECK(learn("1,2,0.5,red,5000\n") == "accepted");

  recipe["optimizer"] = {{"type", "mutation"}};
  run = Run(made_up_table(40), recipe);
  CHECK(learn("1,2,0.5,red,5000\n").starts_with("bad-recipe: optimizer"));
}

}  // namespace
}  // namespace netling::run_tests
