#include <array>

#include "common/limits.h"
#include "run/support.h"
#include "training/search.h"

namespace netling::run_tests {
namespace {

/// The recipe as a link or a file gives it back.
Json through_text(const Json& recipe) { return Json::parse(recipe.dump()); }

TEST_CASE("a changed setting is recorded with the epoch until which its old value held") {
  const Dataset data = made_up_table();
  const Json recipe = with(small_recipe("side"), R"({"batchSize": 10,
    "split": {"validation": 0, "test": 0.2}})"_recipe);
  Run run(data, recipe);
  run.set({{"l2", 0.01}});
  CHECK_FALSE(run.recipe().contains("earlierSettings"));

  run.advance(20);  // 200 examples of 160 rows
  run.set({{"learningRate", 0.5}});
  run.set({{"learningRate", 0.1}, {"epochs", 15}, {"threshold", 0.3}});
  CHECK(run.recipe()["optimizer"]["learningRate"] == 0.1);
  CHECK(run.recipe()["earlierSettings"] == R"([{"until": 1.25, "learningRate": 0.03}])"_recipe);
  run.set({{"learningRate", 0.03}});
  CHECK_FALSE(run.recipe().contains("earlierSettings"));
}

TEST_CASE("a recipe, a replay and a checkpoint repeat a run whatever was changed on its way") {
  const Dataset data = made_up_table(120);
  const std::array recipes{
      with(small_recipe("side"), R"({"members": 4, "earlyStopping": {"patience": 2},
        "averaging": 0.8})"_recipe),
      with(small_recipe("amount"), R"({"members": 3, "averaging": 0.8})"_recipe),
      small_recipe("side"),
      with(small_recipe("side"), R"({"earlyStopping": {"patience": 2}})"_recipe),
      with(small_recipe("amount"), R"({"schedule": {"type": "cosine"}})"_recipe),
      with(small_recipe("side"), R"({"optimizer": {"type": "mutation"}, "epochs": 40})"_recipe)};
  const Json changes = R"([{"learningRate": 0.3}, {"learningRate": 0.002}, {"batchSize": 7},
    {"batchSize": "all"}, {"l1": 0.01, "l2": 0.02}, {"epochs": 2}, {"epochs": 9}, {"epochs": 25},
    {"epochs": 30, "batchSize": 20}])"_recipe;
  constexpr std::array strides{0, 0, 1, 5, 11, 23, 1000};
  for (int seed = 0; seed < 48; ++seed) {
    Random random(seed);
    Run run(data, recipes[seed % recipes.size()], {.watched = true});
    for (int change = 0; change < 6; ++change) {
      run.advance(strides[random.below(strides.size())], seed % 5 == 0 ? 1e-9 : Run::no_time_limit);
      run.set(changes[random.below(changes.size())]);
    }
    run.advance();
    CAPTURE(run.recipe().dump());
    CHECK_FALSE(run.report().contains("edited"));

    Run again = finished_run(data, through_text(run.recipe()));
    CHECK(weights_of(again) == weights_of(run));
    CHECK(again.report() == run.report());

    again.replay();
    again.advance(strides[random.below(strides.size())]);
    Run resumed = Run::resume(data, again.checkpoint(), run.recipe());
    resumed.advance();
    CHECK(weights_of(resumed) == weights_of(run));
  }
}

TEST_CASE("a run that went on after diverging is repeated without the detour") {
  const Dataset data = made_up_table();
  Json recipe = with(small_recipe("amount"), R"({"optimizer": {"type": "sgd", "learningRate": 0.02},
    "epochs": 30, "earlyStopping": {"patience": 6}})"_recipe);
  recipe["layers"][0]["activation"] = "linear";
  Run run(data, recipe);
  run.advance(20);
  run.set({{"learningRate", 2}});
  run.advance();
  REQUIRE(run.progress()["state"] == "diverged");
  CHECK(finished_run(data, run.recipe()).progress()["state"] == "diverged");

  run.set({{"learningRate", 0.005}});
  run.advance();
  Run again = finished_run(data, run.recipe());
  CHECK(again.progress()["state"] == "done");
  CHECK(weights_of(again) == weights_of(run));
}

TEST_CASE("a setting that no step has used holds from the start of a replay") {
  const Dataset data = made_up_table();
  Run run = finished_run(data, small_recipe("side"));
  const std::vector<float> first = weights_of(run);
  run.set({{"l2", 0.1}});
  Run as_it_was = finished_run(data, run.recipe());
  CHECK(weights_of(as_it_was) == first);

  run.replay();
  run.advance();
  Run stated = finished_run(data, with(small_recipe("side"), {{"l2", 0.1}}));
  CHECK(weights_of(run) == weights_of(stated));
  CHECK(run.recipe() == stated.recipe());
}

TEST_CASE("folds follow earlier settings, and a search and another seed start without them") {
  const Dataset data = made_up_table();
  const Json recipe = with(small_recipe("side"), R"({"l2": 100,
    "earlierSettings": [{"until": 12, "l2": 0}]})"_recipe);
  Run fold = finished_run(data, recipe, {.fold = Fold{0, 3}});
  Run plain = finished_run(data, small_recipe("side"), {.fold = Fold{0, 3}});
  CHECK(weights_of(fold) == weights_of(plain));

  Run run(data, recipe);
  const Search search = begin_search(run.training());
  for (const Variant& variant : search.next)
    CHECK_FALSE(variant.recipe.contains("earlierSettings"));
  run.reseed();
  CHECK_FALSE(run.recipe().contains("earlierSettings"));
}

TEST_CASE("reseeding can keep the split") {
  Run run(made_up_table(), small_recipe("side"));
  const std::vector<float> first = weights_of(run);
  const std::vector<Row> test_rows = run.outcomes(Part::test).rows;
  run.reseed({}, true);
  run.reseed({}, true);
  CHECK(run.recipe()["seed"] == 3);
  CHECK(run.recipe()["split"]["seed"] == 1);
  CHECK(weights_of(run) != first);
  CHECK(run.outcomes(Part::test).rows == test_rows);
}

TEST_CASE("earlier settings that cannot work are refused before training") {
  const auto refused = [](const char* entries) {
    Json recipe = with(small_recipe("side"), {{"earlierSettings", Json::parse(entries)}});
    recipe["layers"].insert(recipe["layers"].begin() + 1, R"({"type": "batchNorm"})"_recipe);
    return refusal([&] { Run(made_up_table(), recipe); });
  };
  CHECK(refused(R"([{"until": 3, "l1": 1}, {"until": 2, "l2": 1}])") ==
        doctest::Contains("earlierSettings[1].until: is less"));
  CHECK(refused(R"([{"l1": 1}])") == doctest::Contains("until: is missing"));
  CHECK(refused(R"([{"until": 1, "seed": 2}])") == doctest::Contains("no such setting"));
  CHECK(refused(R"([{"until": 1, "l1": 1}, {"until": 2, "batchSize": 1}])") ==
        doctest::Contains("batchSize of 2 or more"));
}

TEST_CASE("a run says when its recipe does not reproduce it") {
  const Dataset data = made_up_table();
  Run run(data, small_recipe("side"));
  run.advance(5);
  run.current().set_bias("y1", 2);
  CHECK(run.progress()["edited"] == true);
  Run resumed = Run::resume(data, run.checkpoint());
  resumed.advance();
  CHECK(has_note(resumed.report(), "changed by hand"));

  run.replay();
  CHECK_FALSE(run.report().contains("edited"));
  run.trace({}, true);
  CHECK(run.report()["edited"] == true);

  Json recipe = small_recipe("side");
  for (int i = 0; i < limits::setting_changes; ++i) {
    recipe["earlierSettings"].push_back({{"until", 0}, {"l1", 0.1}});
  }
  Run restless(data, recipe);
  restless.advance(1);
  restless.set({{"l2", 0.1}});
  CHECK(has_note(restless.report(), "changed more than"));
  CHECK_FALSE(restless.recipe().contains("earlierSettings"));

  Model model = finished_run(data, small_recipe("side")).model();
  CHECK_FALSE(model.report().contains("outdated"));
  model.set_bias("y1", 2);
  CHECK(Model::load(model.save()).report()["outdated"] == true);
}

}  // namespace
}  // namespace netling::run_tests
