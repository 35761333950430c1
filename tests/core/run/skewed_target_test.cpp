#include <cmath>

#include "netling.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

/// A price that its inputs multiply: `shift` + 100 e^(a + b / 2).
Dataset prices(int rows, double shift = 0) {
  Random random(3);
  std::string csv = "a,b,price\n";
  for (int row = 0; row < rows; ++row) {
    const float a = random.uniform(-2, 2);
    const float b = random.uniform(-2, 2);
    csv += join({a, ",", b, ",", shift + 100 * std::exp(a + b / 2), "\n"});
  }
  return read_table(csv);
}

Json price_recipe(const char* more = "{}") {
  return with(R"({"target": "price", "effort": "quick", "members": 1})"_recipe, Json::parse(more));
}

Json loss_chosen(const Dataset& data, const Json& recipe) {
  return Run(data, recipe).current().recipe()["loss"];
}

TEST_CASE("a skewed target is learnt as closely where it is small as where it is large") {
  Model model = Model::load(finished_run(prices(400), price_recipe()).current().save());
  const Predictions answers = model.predict(read_table("a,b\n-1.5,-1\n1.5,1\n"));
  CHECK(answers.values[0] == doctest::Approx(100 * std::exp(-2.0)).epsilon(0.15));
  CHECK(answers.values[1] == doctest::Approx(100 * std::exp(2.0)).epsilon(0.15));
}

TEST_CASE(
    "only a target that is skewed, never negative and left to Netling gets the Poisson loss") {
  CHECK(loss_chosen(prices(400), price_recipe()) == "poisson");
  CHECK(loss_chosen(prices(400, -50), price_recipe()) == "squaredError");
  CHECK(loss_chosen(prices(400, 1e5), price_recipe()) == "squaredError");
  CHECK(loss_chosen(prices(400), price_recipe(R"({"loss": "absoluteError"})")) == "absoluteError");
  CHECK(loss_chosen(prices(400), price_recipe(R"({"scaleTarget": false})")) == "squaredError");
}

TEST_CASE("a few answers far above the rest keep the squared error") {
  std::string csv = "flood,price\n";
  for (int row = 0; row < 600; ++row) {
    csv += row % 50 == 0 ? "yes,50000\n" : join({"no,", row % 97 + 0.5, "\n"});
  }
  CHECK(loss_chosen(read_table(csv), price_recipe()) == "squaredError");
}

TEST_CASE("an exponential output refuses a negative target") {
  const std::string said =
      refusal([] { Run(prices(400, -50), price_recipe(R"({"loss": "poisson"})")); });
  CHECK(said.starts_with("bad-data: An exponential output is never negative"));
}

}  // namespace
}  // namespace netling::run_tests
