#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>

#include "data/reconstruction/own_inputs.h"
#include "model/autoencoder.h"
#include "ops/noise.h"
#include "run/support.h"
#include "training/from/starting_point.h"
#include "training/search.h"

namespace netling::run_tests {
namespace {

using doctest::Approx;
using doctest::Contains;

/// Five columns that follow from two hidden numbers, beside an id and a label.
std::string two_factor_csv(int rows) {
  Random random(3);
  std::string csv = "id,height,weight,reach,pulse,build,group\n";
  for (int row = 0; row < rows; ++row) {
    const float size = random.normal();
    const float fitness = random.normal();
    csv += join({row + 1, ",", 170 + 9 * size, ",", 72 + 11 * size - 3 * fitness, ",",
                 172 + 10 * size + random.normal(), ",", 70 - 8 * fitness, ",",
                 size > 0 ? "large," : "small,", row % 4 == 0 ? "a\n" : "b\n"});
  }
  return csv;
}

const Json rebuilding = R"({"task": "reconstruction", "target": "group", "epochs": 25})"_recipe;

/// One row of weights for each unit, so that the outputs can be worked out by hand.
const Json by_hand = R"({"task": "reconstruction", "columns": {"a": "raw", "b": "raw"},
  "epochs": 1, "batchSize": "all", "optimizer": {"type": "sgd", "learningRate": 0.1}, "layers": [
    {"type": "dense", "units": 1, "weights": [[1, 0]]},
    {"type": "dense", "units": 2, "weights": [[1], [0.5]]}]})"_recipe;

}  // namespace

TEST_CASE("reconstruction's errors, scores and step are those worked out by hand") {
  // (a, b) comes back as (a, a / 2), so the errors in b are 0, 1 and -2.
  const Dataset data = read_table("a,b\n2,1\n4,1\n0,2\n");
  Run run(data, by_hand);
  const Reconstructions rebuilt = reconstruct(run.current(), data);
  CHECK(rebuilt.cells == std::vector<double>{2, 1, 4, 2, 0, 0});
  CHECK(rebuilt.codes == std::vector<float>{2, 4, 0});
  CHECK(rebuilt.errors == std::vector<double>{0, std::sqrt(0.5), std::sqrt(2.0)});
  CHECK(rebuilt.oddest[2] == 1);
  CHECK(run.current().predict(data).values == rebuilt.errors);
  CHECK(decode(run.current(), std::vector<float>{6}) == std::vector<double>{6, 3});

  const Json scores = run.scores(Part::train);
  constexpr double spread = 8 + 2.0 / 3;  // the squares around the means, 2 and 4/3
  CHECK(scores["loss"].get<double>() == Approx(5.0 / 6));
  CHECK(scores["rmse"].get<double>() == Approx(std::sqrt(5.0 / 6)));
  CHECK(scores["mae"].get<double>() == Approx(0.5));
  CHECK(scores["r2"].get<double>() == Approx(1 - 5 / spread));
  CHECK(scores["highError"].get<double>() == Approx(std::sqrt(2.0)));
  CHECK(scores["baseline"]["rmse"].get<double>() == Approx(std::sqrt(spread / 6)));

  run.advance();
  // The slope of the second output's weight is 2 × (0 × 2 + 1 × 4 − 2 × 0) / 6.
  const std::vector<Tensor> tensors = run.current().tensors();
  CHECK(std::ranges::find(tensors, "layers.1.weight", &Tensor::name)->values[1] ==
        Approx(0.5 - 0.1 * 8 / 6));
}

TEST_CASE("a table's autoencoder finds the rows that break its pattern") {
  const Dataset data = read_table(two_factor_csv(400));
  Model model = finished_run(data, rebuilding).finish();
  CHECK(model.encoder().columns() ==
        std::vector<std::string>{"height", "weight", "reach", "pulse", "build"});
  CHECK(model.signature()["code"] == R"({"layer": 1, "size": 2})"_recipe);
  const Json& test = model.report()["test"];
  CHECK(test["r2"] > 0.95);
  CHECK(model.report()["beatsGuessing"] == true);

  // Each value of the second row is ordinary by itself. The third has a slipped decimal point.
  const Dataset rows = read_table(
      "height,weight,reach,pulse,build\n180,84,183,70,large\n"
      "185,55,188,85,large\n170,72,172,7000,small\n");
  const Reconstructions rebuilt = reconstruct(model, rows);
  CHECK(rebuilt.errors[0] < test["highError"]);
  CHECK(rebuilt.errors[1] > 2 * test["highError"].get<double>());
  CHECK(rebuilt.errors[2] > 100);
  CHECK(rebuilt.oddest[1] == 1);
  CHECK(rebuilt.oddest[2] == 3);
  CHECK(rebuilt.cells[0] == Approx(180).epsilon(0.02));
  CHECK(decode(model, rebuilt.codes) == rebuilt.cells);

  Model loaded = Model::load(model.save());
  const std::string csv = loaded.score(rows).csv;
  CHECK(csv == model.score(rows).csv);
  CHECK(csv.starts_with(
      "height,weight,reach,pulse,build,error,oddest,code_1,code_2,reconstruction_height,"));
  CHECK(csv.find(",large\n185,55,") != std::string::npos);
  CHECK(loaded.summary().find("A row far above that is odd.") != std::string::npos);
}

TEST_CASE("an autoencoder with noise resumes to the same bits, on any number of threads") {
  const Dataset data = read_table(two_factor_csv(120));
  const Json recipe = with(rebuilding, {{"inputNoise", 0.3}, {"epochs", 4}, {"codeSize", 3}});
  Run whole = finished_run(data, recipe);
  Run begun(data, whole.recipe(), {.context = {.pool = std::make_shared<ThreadPool>(2)}});
  begun.advance(7);
  Run resumed = Run::resume(data, begun.checkpoint(), recipe);
  resumed.advance();
  CHECK(weights_of(resumed) == weights_of(whole));
  Run clean = finished_run(data, with(recipe, {{"inputNoise", 0}}));
  CHECK(weights_of(clean) != weights_of(whole));
  CHECK(reconstruct(whole.current(), data).errors == reconstruct(whole.current(), data).errors);

  for (const Variant& variant : begin_search(whole.training()).next) {
    CHECK(variant.recipe["layers"][1]["units"] == 3);
  }
}

TEST_CASE("an autoencoder goes on from a model, and learns row by row") {
  const Dataset data = read_table(two_factor_csv(200));
  const Model first = finished_run(data, with(rebuilding, {{"epochs", 2}})).finish();
  Run next = finished_run(data, {{"epochs", 10}}, {.from = starting_point(first)});
  CHECK(next.report()["test"]["rmse"] < first.report()["test"]["rmse"]);
  CHECK(has_note(next.report(), "It had met 200 of these rows"));

  const Dataset row = read_table("height,weight,reach,pulse,build\n185,55,188,85,large\n");
  const double error = reconstruct(next.current(), row).errors[0];
  CHECK(next.learn(row)[0] == Approx(error * error));
  CHECK(reconstruct(next.current(), row).errors[0] < error);
}

TEST_CASE("input noise has its deviation, around 0") {
  std::vector<float> numbers(20'000);
  ops::add_noise(numbers, 0.5, Random(1));
  const Spread spread = spread_of(std::vector<double>(numbers.begin(), numbers.end()));
  // Four standard errors.
  CHECK(std::abs(spread.mean) < 4 * 0.5 / std::sqrt(20'000));
  CHECK(std::abs(spread.deviation - 0.5) < 4 * 0.5 / std::sqrt(40'000));
}

TEST_CASE("packed one-hot inputs are their own answers, written out") {
  const std::vector<float> values{0.5F, 2, -1, -1};
  const std::vector<std::int32_t> widths{1, 3};
  const Examples examples{.shape = Shape::flat(4), .count = 2, .values = values, .widths = widths};
  std::vector<float> columns(8, 9);
  for (const Row row : {0, 1}) write_inputs(examples, row, &columns[row], 2);
  CHECK(columns == std::vector<float>{0.5F, -1, 0, 0, 0, 0, 1, 0});
}

TEST_CASE("what reconstruction cannot do is refused") {
  const Dataset data = read_table(two_factor_csv(60));
  const auto why = [&](const char* changes) {
    return refusal([&] { Run(data, with(rebuilding, Json::parse(changes))); });
  };
  CHECK(why(R"({"layers": [{"type": "dense", "units": 2}]})") == Contains("Set it to 5."));
  CHECK(why(R"({"members": 2})") == Contains("members: an autoencoder is one network"));
  CHECK(why(R"({"columns": {"build": "embedding"}})") == Contains("columns.build: reconstruction"));
  CHECK(why(R"({"columns": {"build": "characters"}})") == Contains("not for sequences"));
  CHECK(why(R"({"derived": ["squares"]})") == Contains("derived: is not for reconstruction"));
  CHECK(why(R"({"loss": "binaryCrossEntropy"})") == Contains("cannot give back inputs from"));
  CHECK(why(R"({"classWeights": "balanced"})") == Contains("is the row itself"));
  CHECK(why(R"({"codeSize": 3, "layers": [{"type": "dense", "units": 2},
    {"type": "dense", "units": 5}]})") == Contains("codeSize: is 3"));
  CHECK(why(R"({"task": "classification", "codeSize": 2})") == Contains("is for reconstruction"));

  Run run(data, rebuilding);
  CHECK(refusal([&] { run.importance(); }) == Contains("an autoencoder has none"));
  CHECK(refusal([&] { decode(run.current(), std::vector<float>{1}); }) == Contains("2 finite"));
  Run other(made_up_table(), small_recipe("side"));
  CHECK(refusal([&] { reconstruct(other.current(), data); }) == Contains("needs an autoencoder"));
}

}  // namespace netling::run_tests
