#include "model/recipe.h"

#include <algorithm>
#include <array>

#include "run/support.h"

namespace netling::run_tests {
namespace {

Json target_only(const std::string& target) {
  const Json recipe = small_recipe(target);
  return {{"target", target}, {"columns", recipe["columns"]}};
}

TEST_CASE("with only a target, the defaults learn and the report holds a recipe that repeats it") {
  const Dataset data = made_up_table(120);
  for (const char* target : {"side", "band", "amount"}) {
    CAPTURE(target);
    Run run = finished_run(data, target_only(target));
    const Json report = run.report();
    CHECK(report["test"][report["headline"].get<std::string>()] > 0.7);
    CHECK(check_stored_recipe(report["recipe"]) == report["recipe"]);
    CHECK(report["recipe"]["version"] == 1);
    CHECK(plan(data, report["recipe"])["recipe"] == report["recipe"]);
    Run again = finished_run(data, report["recipe"]);
    CHECK(weights_of(again) == weights_of(run));
  }
}

TEST_CASE("the default network follows from what the training rows hold") {
  Random random(2);
  std::string csv = "a,b,chequer,line\n";
  for (int row = 0; row < 160; ++row) {
    const float a = random.uniform(-1, 1);
    const float b = random.uniform(-1, 1);
    csv += join({a, ",", b, ",", a * b > 0 ? "on," : "off,", a - b + random.normal(), "\n"});
  }
  const Dataset data = read_table(csv);
  Run chequer =
      finished_run(data, R"({"target": "chequer", "columns": {"line": "ignore"}})"_recipe);
  CHECK(chequer.scores(Part::test)["accuracy"] > 0.85);
  Run line(data, R"({"target": "line", "columns": {"chequer": "ignore"}})"_recipe);
  line.advance(1);
  CHECK(line.recipe()["layers"].size() <= 2);

  Run tiny = finished_run(read_table("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"), {{"target", "y"}});
  CHECK(tiny.scores(Part::train)["accuracy"] == 1);
}

TEST_CASE(
    "a plan is provisional, and choosing is a stage of the run that any slicing leaves alike") {
  const Dataset data = made_up_table(60);
  const Json planned = plan(data, target_only("amount"));
  CHECK(planned["provisional"] == true);
  CHECK_FALSE(plan(data, small_recipe("amount")).contains("provisional"));

  Run sliced(data, target_only("amount"));
  CHECK(sliced.recipe() == planned["recipe"]);
  std::vector<double> shares;
  while (sliced.progress().contains("stage")) {
    REQUIRE(sliced.progress()["step"] == 0);
    shares.push_back(sliced.progress()["stageDone"]);
    sliced.advance(1, 0);
  }
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() > 0.9);
  CHECK(sliced.recipe() != planned["recipe"]);

  // A checkpoint ends the choice, and an edit keeps the network that it was made to.
  Run saved(data, target_only("amount"));
  CHECK(Run::resume(data, saved.checkpoint()).recipe() == sliced.recipe());
  Run edited(data, target_only("amount"));
  edited.current().set_bias("y1", 2);
  edited.advance(1);
  CHECK(edited.recipe() == planned["recipe"]);
}

TEST_CASE("images of any size get a network that fits them") {
  for (const auto& [height, width, convolutions] :
       {std::array{5, 40, 0}, {8, 8, 1}, {28, 28, 2}, {200, 150, 4}}) {
    const Dataset images =
        from_pictures(std::vector<std::uint8_t>(2 * height * width), std::vector{height, width, 1},
                      std::vector<std::string>{"a", "b"});
    const Json layers = plan(images, {{"pictureSize", {height, width}}})["recipe"]["layers"];
    CHECK(std::ranges::count(layers, "conv2d", [](const Json& layer) { return layer["type"]; }) ==
          convolutions);
  }
}

TEST_CASE("a recipe gets what it states, and a fitting rest") {
  const Dataset data = made_up_table();
  const auto planned = [&](const char* target, const Json& stated) {
    return plan(data, with(target_only(target), stated))["recipe"];
  };
  CHECK(planned("side", {{"layers", small_recipe("side")["layers"]}})["earlyStopping"].is_object());
  CHECK(planned("side", {{"epochs", 7}})["earlyStopping"] == false);
  CHECK(planned("side", {{"epochs", 7}, {"earlyStopping", true}})["earlyStopping"].is_object());
  CHECK(planned("side", {{"loss", "crossEntropy"}})["layers"].back()["activation"] == "softmax");
  CHECK(planned("band", {{"loss", "binaryCrossEntropy"}})["layers"].back()["activation"] ==
        "sigmoid");

  const Json stated = planned("side", small_recipe("side"));
  CHECK(stated["layers"].size() == 2);
  CHECK(stated["loss"] == "binaryCrossEntropy");
  CHECK(stated["l2"] == 0);
  CHECK(stated["schedule"] == check_recipe({})["schedule"]);

  for (const std::string optimizer : {"sgd", "nesterov", "adam", "mutation"}) {
    CAPTURE(optimizer);
    const Json recipe = with(target_only("side"), {{"optimizer", {{"type", optimizer}}}});
    CHECK(finished_run(data, recipe).scores(Part::test)["accuracy"] > 0.75);
  }
}

TEST_CASE("a plan gives shapes, rows and encoded examples without training") {
  const Json planned = plan(made_up_table(), small_recipe("band"));
  const std::size_t inputs = planned["inputNames"].size();
  CHECK(planned["layers"][0]["parameters"] == (inputs + 1) * 6);
  CHECK(planned["layers"][1]["shape"] == Json{3});
  CHECK(planned["encoded"][0].size() == inputs);
  CHECK(planned["classes"].size() == 3);
  CHECK(planned["rows"] == Run(made_up_table(), small_recipe("band")).rows());
}

TEST_CASE("a recipe that cannot work is refused before training, with its place") {
  const Dataset data = made_up_table();
  const auto refused = [&](const char* target, const Json& changes) {
    return refusal([&] { Run(data, with(small_recipe(target), changes)); });
  };
  CHECK(refused("side", {{"epoch", 3}}) == doctest::Contains("Did you mean \"epochs\"?"));
  CHECK(refused("side", {{"version", 2}, {"novelty", 1}}) == doctest::Contains("newer-version"));
  CHECK(refused("band", {{"layers", small_recipe("side")["layers"]}}) ==
        doctest::Contains("layers[1].units: the output layer has 1, but the target has 3 classes"));
  CHECK(refused("amount", {{"layers", small_recipe("band")["layers"]}}) ==
        doctest::Contains("layers[1].units: the output layer has 3, but regression"));
  CHECK(refused("amount", {{"layers", small_recipe("side")["layers"]}}) ==
        doctest::Contains("loss: binaryCrossEntropy needs targets from 0 to 1"));
  CHECK(refused("band", {{"threshold", 0.3}}) == doctest::Contains("threshold: is for"));
  CHECK(refused("amount", {{"classWeights", "balanced"}}) ==
        doctest::Contains("classWeights: is for"));
}

TEST_CASE("degenerate data gives finite, unflattering scores or a refusal") {
  const auto outcome = [](const std::string& csv, Json recipe = Json::object()) {
    recipe.update({{"target", "y"}, {"epochs", 5}});
    std::string text;
    const std::string refused = refusal([&] {
      Run run = finished_run(read_table(csv), recipe);
      run.refuse_if_diverged();
      Model model = Model::load(run.model().save());
      text = model.report().dump() + model.score(read_table(csv)).csv;
    });
    for (const char* bad : {":null", ",nan", ",-nan", ",inf"})
      CHECK(text.find(bad) == std::string::npos);
    return text.empty() ? refused : text;
  };
  CHECK(outcome("x,y\n1,a\n") == doctest::Contains("bad-data"));
  CHECK(outcome("x,y\n1,a\n2,a\n3,a\n") == doctest::Contains("bad-data"));
  CHECK(outcome("x,y\n,a\n,b\n,a\n") == doctest::Contains("bad-data"));
  CHECK(outcome("x,y\n1,a\n2,b\n", {{"batchSize", 1000}}) == doctest::Contains("on training rows"));

  std::string lone = "x,y\n0.5,lone\n";
  std::string huge = "x,y\n";
  for (int row = 0; row < 60; ++row) {
    lone += join({row % 7 + 0.25, row % 7 < 3 ? ",a\n" : ",b\n"});
    huge += join({(row % 7 - 3) * 1e38, ",", (row % 13 - 6) * 5.1e37, "\n"});
  }
  CHECK(outcome(lone) == doctest::Contains(R"(no example of \"lone\")"));
  CHECK(outcome(huge, {{"task", "regression"}}) == doctest::Contains("\"rmse\":"));
  CHECK(outcome(huge, R"({"task": "regression", "columns": {"x": "raw"},
    "layers": [{"type": "dense", "units": 1}]})"_recipe) == doctest::Contains("too large"));
}

}  // namespace
}  // namespace netling::run_tests
