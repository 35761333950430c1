#include "netling.h"

#include <filesystem>
#include <random>
#include <set>

#include "run/support.h"

namespace netling::run_tests {
namespace {

TEST_CASE("cross-validation tests every row once, each on a model that has not seen it") {
  const Dataset data = made_up_table();
  const Json recipe = with(small_recipe("side"), {{"earlyStopping", true}});
  CHECK(Run(data, small_recipe("side"), {.fold = Fold{0, 4}}).rows()["train"] == 150);
  std::vector<int> tested(200);
  for (int index = 0; index < 4; ++index) {
    Run run(data, recipe, {.fold = Fold{index, 4}});
    std::vector<int> uses(200);
    for (const Part part : {Part::train, Part::validation, Part::test}) {
      for (const Row row : run.outcomes(part).rows) ++uses[row];
    }
    CHECK(uses == std::vector(200, 1));
    for (const Row row : run.outcomes(Part::test).rows) ++tested[row];
  }
  CHECK(tested == std::vector(200, 1));

  const Json folds = cross_validate(data, recipe);
  CHECK(folds["each"].size() == 10);
  CHECK(folds["mean"]["accuracy"] > 0.8);
  CHECK(folds["deviation"]["accuracy"] > 0);
  CHECK(refusal([&] { cross_validate(data, recipe, {.folds = 201}); }) == doctest::Contains("201"));
}

TEST_CASE("refitting trains on all rows and keeps the held-out scores") {
  const Dataset data = made_up_table();
  const Json recipe = with(small_recipe("side"), {{"earlyStopping", true}});
  Model held_out = train(data, recipe);
  int calls = 0;
  Model refitted = train(data, recipe,
                         {.folds = 3, .refit = true, .on_progress = [&](const Json&) { ++calls; }});
  CHECK(calls >= 2);
  CHECK(refitted.report()["refit"] == true);
  CHECK(refitted.report()["test"] == held_out.report()["test"]);
  CHECK(refitted.summary() == doctest::Contains("3 folds"));
  CHECK(refitted.recipe()["epochs"] == held_out.report()["bestEpoch"]);

  Run repeated = finished_run(data, refitted.recipe());
  CHECK(repeated.rows()["train"] == 200);
  CHECK(weights_of(repeated) == weights_of(refitted));
}

TEST_CASE("a search tries rates and sizes, and ranks them by validation loss") {
  const Json trials = search(made_up_table(), with(small_recipe("amount"), {{"epochs", 2}}));
  REQUIRE(trials.size() == 9);
  for (std::size_t i = 1; i < trials.size(); ++i) {
    CHECK(trials[i - 1]["validation"]["loss"] < trials[i]["validation"]["loss"]);
    CHECK(trials[i]["recipe"]["layers"][1]["units"] == 1);
  }
  CHECK(finished_run(made_up_table(), trials[0]["recipe"]).scores(Part::validation) ==
        trials[0]["validation"]);
}

TEST_CASE("on a large table, only the rate that did best at half the size goes on to the others") {
  const Json slow = R"({"optimizer": {"type": "sgd", "learningRate": 0.001}, "batchSize": 500,
    "epochs": 1, "split": {"validation": 0.05, "test": 0}})"_recipe;
  std::set<std::pair<int, double>> tried;
  for (const Json& trial : search(made_up_table(22'000), with(small_recipe("amount"), slow))) {
    const Json& recipe = trial["recipe"];
    tried.emplace(recipe["layers"][0]["units"].get<int>(),
                  recipe["optimizer"]["learningRate"].get<double>());
  }
  CHECK(tried ==
        decltype(tried){{3, 0.0003}, {3, 0.001}, {3, 0.003}, {6, 0.001}, {6, 0.003}, {12, 0.003}});
}

TEST_CASE("a search leaves out the trials that diverge, and refuses when all do") {
  const auto at_rate = [](double rate) {
    return search(
        made_up_table(),
        with(small_recipe("amount"), {{"layers", Json::parse(R"([{"type": "dense", "units": 1}])")},
                                      {"optimizer", {{"type", "sgd"}, {"learningRate", rate}}},
                                      {"epochs", 50}}));
  };
  const Json trials = at_rate(0.4);
  REQUIRE(!trials.empty());
  for (const Json& trial : trials) CHECK(trial["recipe"]["optimizer"]["learningRate"] < 1);
  CHECK(refusal([&] { at_rate(1000); }) == doctest::Contains("diverged"));
}

TEST_CASE("files are read and replaced whole, and a failure names the file") {
  const auto folder =
      std::filesystem::temp_directory_path() / join({"netling-", std::random_device()()});
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "table.csv") << made_up_csv(60);
  std::ofstream(folder / "model") << "an older file";

  const Dataset data = load_data(folder / "table.csv");
  Model model = train(data, small_recipe("amount"));
  save_model(model, folder / "model");
  CHECK(load_model(folder / "model").predict(data).values == model.predict(data).values);
  CHECK(refusal([&] { save_model(model, folder / "absent" / "model"); }) ==
        doctest::Contains("absent"));
  CHECK(refusal([&] { load_data(folder / "absent.csv"); }) == doctest::Contains("absent.csv"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder), {}) == 2);
  std::filesystem::remove_all(folder);
}

#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
TEST_CASE("one, two and four threads give the same model file and the same folds") {
  const Dataset data = made_up_table(500);
  const Json recipe = with(small_recipe("band"), R"({"epochs": 2, "batchSize": 128, "layers": [
    {"type": "dense", "units": 256, "activation": "relu"}, {"type": "dropout", "rate": 0.1},
    {"type": "dense", "units": 200, "activation": "tanh"},
    {"type": "dense", "units": 3, "activation": "softmax"}]})"_recipe);
  const std::string one = train(data, recipe, {.folds = 2}).save();
  for (const int threads : {2, 4}) {
    const bool same = train(data, recipe, {.threads = threads, .folds = 2}).save() == one;
    CHECK(same);
  }
}
#endif

}  // namespace
}  // namespace netling::run_tests
