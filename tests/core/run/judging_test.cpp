#include <algorithm>
#include <numeric>
#include <sstream>

#include "run/support.h"

namespace netling::run_tests {
namespace {

TEST_CASE("a rare class gets a threshold from the validation rows, and every prediction uses it") {
  const Dataset data = made_up_table(2000);
  Run run = finished_run(data, with(small_recipe("rare"), {{"epochs", 2}}));
  const Json report = run.report();
  const float threshold = report["threshold"];
  CHECK(report["headline"] == "averagePrecision");
  CHECK(report["positive"] == "yes");
  CHECK(has_note(report, "on the validation rows"));
  for (const float other : {0.05F, 0.1F, 0.2F, 0.3F, 0.5F}) {
    CHECK(run.scores(Part::validation, other)["f1"] <= report["validation"]["f1"]);
  }
  CHECK(run.report() == report);

  const Predictions predictions = Model::load(run.model().save()).predict(data);
  int unlike_half = 0;
  for (std::size_t row = 0; row < predictions.count; ++row) {
    const float probability = predictions.probabilities[2 * row + 1];
    REQUIRE((predictions.classes[row] == 1) == (probability >= threshold));
    unlike_half += static_cast<int>((predictions.classes[row] == 1) != (probability >= 0.5));
  }
  CHECK(unlike_half > 0);

  run.set({{"threshold", 1}});
  CHECK(run.report()["test"]["recall"] == 0);
  CHECK(has_note(run.report(), R"(Never predicted on the test rows: \"yes\")"));
  CHECK(finished_run(data, with(small_recipe("side"), {{"epochs", 1}})).report()["threshold"] ==
        0.5);
}

TEST_CASE("with few events among the validation rows, the training rows help with the threshold") {
  Run run = finished_run(made_up_table(400), with(small_recipe("rare"), {{"epochs", 4}}));
  const auto joint_f1 = [&](std::optional<float> threshold) {
    double found = 0;
    double wrong = 0;
    for (const Part part : {Part::train, Part::validation}) {
      const Json confusion = run.scores(part, threshold)["confusion"];
      found += confusion[1][1].get<double>();
      wrong += confusion[0][1].get<double>() + confusion[1][0].get<double>();
    }
    return 2 * found / (2 * found + wrong);
  };
  const double chosen = joint_f1({});
  for (int step = 1; step < 100; ++step) CHECK(joint_f1(static_cast<float>(step) / 100) <= chosen);
  CHECK(has_note(run.report(), "on the training and validation rows"));
  CHECK(has_note(run.report(), "of the rare class, so its scores are rough"));
}

TEST_CASE("a network that has learnt noise by heart is made no surer than it is right") {
  Random random(5);
  std::vector<float> x(400 * 60);
  for (float& number : x) number = random.normal();
  std::vector<std::int32_t> classes(400);
  for (std::int32_t& label : classes) label = static_cast<std::int32_t>(random.below(2));
  const Dataset data = from_encoded(x, std::vector{60}, classes);
  const Json recipe = R"({"layers": [{"type": "dense", "units": 16, "activation": "relu"},
    {"type": "dense", "units": 2, "activation": "softmax"}], "epochs": 20})"_recipe;
  const auto confidence = [](const Predictions& answers) {
    double sum = 0;
    for (std::size_t row = 0; row < answers.count; ++row) {
      sum += answers.probabilities[2 * row + answers.classes[row]];
    }
    return sum / static_cast<double>(answers.count);
  };
  const Predictions plain = finished_run(data, recipe).outcomes(Part::test).predicted;
  Run run = finished_run(data, with(recipe, {{"temperature", "auto"}}));
  const Predictions softened = run.outcomes(Part::test).predicted;
  CHECK(confidence(plain) > 0.8);
  CHECK(confidence(softened) < 0.62);
  CHECK(softened.classes == plain.classes);
  const Json report = run.report();
  CHECK(has_note(report, "no better than"));
  CHECK(Run::resume(data, run.checkpoint(), Json::object()).report() == report);

  // The odds at a stated temperature are the plain ones to the power of its inverse.
  const Predictions halved =
      finished_run(data, with(recipe, {{"temperature", 2}})).outcomes(Part::test).predicted;
  CHECK(halved.probabilities[0] / halved.probabilities[1] ==
        doctest::Approx(std::sqrt(plain.probabilities[0] / plain.probabilities[1])).epsilon(1e-4));
}

TEST_CASE("class weights move a model towards the class that they favour") {
  const Dataset data = made_up_table(600);
  const auto called_rare = [&](const Json& weights) {
    const Json changes{{"classWeights", weights}, {"threshold", 0.5}, {"epochs", 4}};
    const Outcomes outcomes =
        finished_run(data, with(small_recipe("rare"), changes)).outcomes(Part::train);
    return std::ranges::count(outcomes.predicted.classes, 1);
  };
  const auto plain = called_rare("none");
  CHECK(called_rare("balanced") > plain + 10);
  CHECK(called_rare({{"yes", 20}}) > plain + 10);
  CHECK(refusal([&] { called_rare({{"yse", 2}}); }) == doctest::Contains("Did you mean \"yes\"?"));
}

TEST_CASE("the inputs of test rows influence nothing but the test scores") {
  Json recipe = small_recipe("rare");
  for (const char* chosen : {"epochs", "optimizer", "batchSize"}) recipe.erase(chosen);
  const std::string csv = made_up_csv(300);
  Run run = finished_run(read_table(csv), recipe);

  const std::vector<Row> test_rows = run.outcomes(Part::test).rows;
  std::istringstream lines(csv);
  std::string altered;
  Row next = 0;
  for (std::string line; std::getline(lines, line); ++next) {
    if (std::ranges::binary_search(test_rows, next - 1)) line.replace(0, line.find(','), "1.75");
    altered += line + "\n";
  }
  Run other = finished_run(read_table(altered), recipe);
  CHECK(weights_of(other) == weights_of(run));
  CHECK(other.report()["threshold"] == run.report()["threshold"]);
  CHECK(other.report()["test"] != run.report()["test"]);
}

TEST_CASE("a separate test set takes the place of the test split") {
  const Dataset test = made_up_table(70, 2);
  Run run = finished_run(made_up_table(), small_recipe("side"), {.test = test});
  const Json report = run.report();
  CHECK(report["rows"]["test"] == 70);
  CHECK(report["rows"]["train"].get<int>() + report["rows"]["validation"].get<int>() == 200);
  CHECK(report["test"]["accuracy"] > 0.8);
  CHECK(run.outcomes(Part::test).predicted.classes == run.current().predict(test).classes);
  CHECK(run.outcomes(Part::test, 10).rows.size() == 10);
  CHECK(run.curves(Part::test)["truePositives"].back() == report["test"]["classes"][1]["support"]);
  CHECK(run.curves(Part::test, "no")["truePositives"].back() ==
        report["test"]["classes"][0]["support"]);
}

TEST_CASE("a short run on much data scores a sample of its training rows, and says so") {
  Json recipe = with(small_recipe("side"), R"({"split": {"validation": 0, "test": 0}})"_recipe);
  recipe["layers"][0]["units"] = 500;
  recipe["layers"].insert(recipe["layers"].begin(), Json(recipe["layers"][0]));
  const Json report = Run(made_up_table(1100), recipe).report();
  CHECK(report["train"]["sampled"] == 1000);
  CHECK(has_note(report, "sample of 1000 training rows"));
  CHECK(has_note(report, "No rows were held out"));
}

TEST_CASE("importance ranks the columns that the target follows from") {
  Run run = finished_run(made_up_table(600), small_recipe("amount"));
  const Json importance = run.importance();
  std::vector<std::string> order;
  for (const Json& entry : importance) order.push_back(entry["column"]);
  CHECK(order == std::vector<std::string>{"a", "b", "colour", "noise"});
  CHECK(importance[3]["mean"].get<double>() == doctest::Approx(0).epsilon(0.01));
  CHECK(importance[0]["deviation"] > 0);
  CHECK(run.importance() == importance);
}

TEST_CASE("statistics find a dead unit, and edits reach the scores") {
  Json recipe = small_recipe("side");
  recipe["layers"][0].update({{"units", 4}, {"activation", "relu"}});
  Run run(made_up_table(), recipe);
  const Json loss = run.scores(Part::train)["loss"];
  CHECK(run.statistics()[0]["dead"] == 0);
  run.current().set_bias("h1.2", -1000);
  CHECK(run.scores(Part::train)["loss"] != loss);

  const Json layers = run.statistics();
  REQUIRE(layers.size() == 2);
  CHECK(layers[0]["dead"] == 0.25);
  const std::vector<int> histogram = layers[1]["histogram"];
  CHECK(std::reduce(histogram.begin(), histogram.end()) == 4);
  // Adam's first step moves each of the three live weights by the learning rate.
  const std::vector<float> weights = run.current().network().tensors()[2].values;
  const double size =
      std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
  CHECK(layers[1]["updateRatio"].get<double>() ==
        doctest::Approx(0.03 * std::sqrt(3) / size).epsilon(1e-3));

  Model model = run.model();
  model.set_weight("x1", "h1.1", 2);
  CHECK(has_note(model.report(), "edited"));
}

TEST_CASE("a surface holds the predictions for its points") {
  Model model = finished_run(made_up_table(), small_recipe("band")).finish();
  const Surface surface = model.surface(R"({"size": 3, "neurons": true,
    "x": {"column": "a", "min": -1, "max": 1}, "y": {"column": "b", "min": 0, "max": 50},
    "held": {"noise": 0.5, "colour": "red"}})"_recipe);
  const Predictions corner = model.predict(read_table("a,b,noise,colour\n1,0,0.5,red\n"));
  REQUIRE(surface.values.size() == 3 * 3 * 3);
  for (int label = 0; label < 3; ++label) {
    CHECK(surface.values[2 * 3 + label] == doctest::Approx(corner.probabilities[label]));
  }
  CHECK(surface.layers[0].shape == std::vector{9, 6});
}

TEST_CASE("outputs that are no probabilities still give shares of 1") {
  Json recipe = small_recipe("band");
  recipe["layers"][1]["activation"] = "linear";
  Run run = finished_run(made_up_table(), recipe);
  const std::vector<float> shares = run.outcomes(Part::test).predicted.probabilities;
  CHECK(std::ranges::min(shares) >= 0);
  CHECK(std::reduce(shares.begin(), shares.end()) == doctest::Approx(40));
  CHECK(run.scores(Part::test)["accuracy"] > 0.6);
}

}  // namespace
}  // namespace netling::run_tests
