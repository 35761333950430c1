#include <algorithm>
#include <cmath>

#include "run/support.h"

namespace netling::run_tests {
namespace {

/// Dropout, a schedule and early stopping all carry state from step to step.
Json stateful_recipe() {
  Json recipe = with(small_recipe("rare"), R"({"earlyStopping": {"patience": 4}, "epochs": 20,
    "schedule": {"type": "cosine"}})"_recipe);
  recipe["layers"].insert(recipe["layers"].begin() + 1,
                          R"({"type": "dropout", "rate": 0.2})"_recipe);
  return recipe;
}

std::string curves_text(const Run& run) {
  std::string text;
  for (const HistoryPoint& point : run.history()) {
    text +=
        join({point.epoch, " ", point.loss, " ", point.score, " ", point.validation_loss, "\n"});
  }
  return text;
}

TEST_CASE("a run learns each kind of target, and reports it beside guessing") {
  const Dataset data = made_up_table(400);
  for (const char* target : {"side", "band"}) {
    const Json report = finished_run(data, small_recipe(target)).report();
    CHECK(report["test"]["accuracy"] > 0.8);
    CHECK(report["test"]["baseline"]["accuracy"] < 0.6);
    CHECK(report["epochs"] == 12);
    CHECK(report["rows"]["test"] == 80);
  }
  const Json scores = finished_run(data, small_recipe("amount")).report()["test"];
  CHECK(scores["r2"] > 0.9);
  // The noise in `amount` has a deviation of 289, in the target's own units.
  CHECK(scores["rmse"] > 220);
  CHECK(scores["rmse"] < 380);
}

TEST_CASE("neither slicing nor looking changes a run") {
  const Dataset data = made_up_table();
  Run whole = finished_run(data, stateful_recipe(), {.watched = true});

  Run sliced(data, stateful_recipe(), {.watched = true});
  for (int steps = 1; sliced.advance(steps, steps % 2 == 0 ? 1e-6 : 1); steps = steps % 7 + 1) {
    if (steps != 3) continue;
    sliced.statistics();
    sliced.report();
    sliced.trace({}, false);
  }
  CHECK(weights_of(sliced) == weights_of(whole));
  CHECK(sliced.report() == whole.report());
  CHECK(curves_text(sliced) == curves_text(whole));

  Run unwatched = finished_run(data, stateful_recipe());
  CHECK(weights_of(unwatched) == weights_of(whole));
}

TEST_CASE("a traced step that is applied is the run's next step") {
  const Dataset data = made_up_table();
  Run traced(data, small_recipe("side"));
  Run plain(data, small_recipe("side"));
  for (int step = 0; step < 11; ++step) traced.trace({}, true);
  plain.advance(11);
  CHECK(traced.progress()["epoch"] == plain.progress()["epoch"]);
  CHECK(traced.history().size() == plain.history().size());
  // The trace takes the unfused step, which rounds differently.
  CHECK(weights_of(traced)[0] == doctest::Approx(weights_of(plain)[0]).epsilon(1e-4));

  const Row test_row = traced.outcomes(Part::test).rows[0];
  CHECK(traced.trace({&test_row, 1}, false)["rows"][0] == test_row);
  CHECK(refusal([&] { traced.trace({&test_row, 1}, true); }) ==
        doctest::Contains("not a training row"));
}

TEST_CASE("a checkpoint resumes to the same bits, wherever it is taken") {
  const Dataset data = made_up_table();
  const Json mutation =
      with(small_recipe("side"), R"({"optimizer": {"type": "mutation"}, "epochs": 90})"_recipe);
  for (const Json& recipe : {stateful_recipe(), mutation}) {
    Run whole = finished_run(data, recipe);
    for (const int steps : {0, 5, 18, 58, 10'000}) {
      CAPTURE(steps);
      Run first(data, recipe);
      first.advance(steps);
      Run second = Run::resume(data, first.checkpoint(), recipe);
      CHECK(second.progress()["state"] == first.progress()["state"]);
      second.advance();
      CHECK(weights_of(second) == weights_of(whole));
      CHECK(second.report() == whole.report());
      CHECK(curves_text(second) == curves_text(whole));
    }
  }
}

TEST_CASE("resuming can add epochs, and refuses other data, recipes and plain models") {
  const Dataset data = made_up_table();
  const Json recipe = small_recipe("side");
  Run half = finished_run(data, with(recipe, {{"epochs", 6}}));
  const std::string checkpoint = half.checkpoint();
  Run resumed = Run::resume(data, checkpoint, recipe);
  resumed.advance();
  Run whole = finished_run(data, recipe);
  CHECK(weights_of(resumed) == weights_of(whole));

  const Json shorthands =
      with(recipe, R"({"derived": ["squares"], "positive": "YES", "loss": "huber",
    "earlyStopping": true, "split": {"test": 0.1}})"_recipe);
  Run changed(data, shorthands);
  changed.set({{"learningRate", 0.5}, {"l2", 0.1}});
  CHECK(Run::resume(data, changed.checkpoint(), shorthands).recipe() == changed.recipe());

  Model as_model = Model::load(checkpoint);
  CHECK(weights_of(as_model) == weights_of(half));
  CHECK(refusal([&] { Run::resume(made_up_table(200, 2), checkpoint); }) ==
        doctest::Contains("other rows"));
  CHECK(refusal([&] { Run::resume(data, checkpoint, {{"seed", 9}}); }) ==
        doctest::Contains("seed: differs"));
  CHECK(refusal([&] { Run::resume(data, half.model().save()); }) ==
        doctest::Contains("no optimiser state"));
}

TEST_CASE("early stopping waits its patience and restores the best weights") {
  Json recipe =
      with(small_recipe("side"), R"({"epochs": 300, "earlyStopping": {"patience": 5}})"_recipe);
  recipe["layers"][0]["units"] = 32;
  Run run = finished_run(made_up_table(100), recipe);
  const Json report = run.report();
  const std::vector<HistoryPoint> history = run.history();
  const HistoryPoint best = std::ranges::min(history, {}, &HistoryPoint::validation_loss);
  CHECK(report["bestEpoch"] == best.epoch);
  CHECK(report["epochs"] == best.epoch + 5);
  CHECK(report["validation"]["loss"].get<float>() == best.validation_loss);

  recipe["split"]["validation"] = 0;
  CHECK(refusal([&] { Run(made_up_table(), recipe); }) ==
        doctest::Contains("earlyStopping: needs validation"));
}

TEST_CASE("a diverged run goes back to usable weights, says what to try, and can go on") {
  Json recipe = with(small_recipe("amount"), R"({"optimizer": {"type": "sgd", "learningRate": 0.02},
    "epochs": 30})"_recipe);
  recipe["layers"][0]["activation"] = "linear";
  Run run(made_up_table(), recipe);
  run.advance(100);
  const std::vector<float> healthy = weights_of(run);
  run.set({{"learningRate", 50}});
  CHECK_FALSE(run.advance());
  CHECK(run.progress()["state"] == "diverged");
  CHECK(run.progress()["step"] == 100);
  CHECK(weights_of(run) == healthy);
  CHECK(refusal([&] { run.refuse_if_diverged(); }) == doctest::Contains("learning rate of 5 "));
  CHECK(has_note(run.report(), "diverged"));
  for (const HistoryPoint& point : run.history()) CHECK(point.loss < 10);

  run.set({{"learningRate", 0.02}});
  run.advance();
  CHECK(run.progress()["state"] == "done");
  CHECK(run.scores(Part::test)["r2"] > 0.85);
}

TEST_CASE("an overflow in the very last update is a divergence too") {
  Json recipe = with(small_recipe("amount"), R"({"optimizer": {"type": "sgd", "learningRate": 1e30},
    "epochs": 1, "batchSize": "all"})"_recipe);
  Run run = finished_run(made_up_table(), recipe);
  CHECK(run.progress()["state"] == "diverged");
  CHECK(run.report()["test"].contains("r2"));
}

TEST_CASE("optimiser state that overflows is a divergence, and every checkpoint resumes") {
  // The loss is about 1e22 and stays finite, but the gradient's square is past float32.
  std::string csv = "size,side\n";
  for (int row = 0; row < 60; ++row)
    csv += join({row + 1, "e21,", row % 2 == 0 ? "no\n" : "yes\n"});
  const Dataset data = read_table(csv);
  const Json recipe = R"({"target": "side", "columns": {"size": "raw"}, "epochs": 3, "batchSize": 4,
    "layers": [{"type": "dense", "units": 1, "activation": "sigmoid"}]})"_recipe;
  for (const char* type : {"adam", "rmsprop"}) {
    const Json stated = with(recipe, {{"optimizer", {{"type", type}}}});
    CHECK(finished_run(data, stated).progress()["state"] == "diverged");
    for (const int steps : {3, 5, 9}) {
      Run run(data, stated);
      run.advance(steps);
      const Run resumed = Run::resume(data, run.checkpoint());
      CHECK(run.progress()["state"] == "diverged");
      CHECK(resumed.progress()["message"] == run.progress()["message"]);
    }
  }
}

TEST_CASE("replay repeats a run, and reseeding makes another") {
  Run run = finished_run(made_up_table(), stateful_recipe());
  const std::vector<float> first = weights_of(run);
  const std::vector<Row> test_rows = run.outcomes(Part::test).rows;
  run.replay();
  CHECK(run.progress()["state"] == "ready");
  CHECK(run.history().empty());
  run.advance();
  CHECK(weights_of(run) == first);

  run.reseed();
  run.advance();
  CHECK(run.recipe()["seed"] == 2);
  CHECK(weights_of(run) != first);
  CHECK(run.outcomes(Part::test).rows != test_rows);
}

TEST_CASE("live settings act from the next step, and a refused one changes nothing") {
  const Dataset data = made_up_table();
  const Json changes = R"({"batchSize": "all", "l2": 0.01, "epochs": 5})"_recipe;
  Run changed(data, small_recipe("side"));
  changed.set(changes);
  changed.advance();
  Run stated = finished_run(data, with(small_recipe("side"), changes));
  CHECK(changed.progress()["step"] == 5);
  CHECK(weights_of(changed) == weights_of(stated));

  CHECK(refusal([&] { changed.set({{"l1", 1}, {"learningRate", -1}}); }) ==
        doctest::Contains("optimizer.learningRate: must be"));
  CHECK(refusal([&] { changed.set({{"seed", 1}}); }) == doctest::Contains("seed: cannot change"));
  CHECK(refusal([&] { changed.set(R"({"optimizer": {"type": "sgd"}})"_recipe); }) ==
        doctest::Contains("optimizer: cannot change"));
  CHECK(changed.recipe() == stated.recipe());

  changed.set({{"epochs", 50}, {"batchSize", 7}});
  CHECK(changed.advance(30));
  changed.set({{"batchSize", 100}});
  CHECK(changed.advance(3));
  changed.set({{"epochs", 1}});
  CHECK(changed.progress()["state"] == "done");
}

TEST_CASE("the history stays bounded, in order and evenly spaced") {
  const Json recipe = R"({"target": "y", "epochs": 20001, "batchSize": "all",
    "layers": [{"type": "dense", "units": 1, "activation": "sigmoid"}]})"_recipe;
  const Run run = finished_run(read_table("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"), recipe);
  const std::vector<HistoryPoint> points = run.history();
  REQUIRE(points.size() == 626);
  for (std::size_t i = 0; i + 1 < points.size(); ++i) CHECK(points[i].epoch == 32 * (i + 1));
  CHECK(points.back().epoch == 20001);
  CHECK(points.back().score == 1);
  CHECK(points.back().loss < points.front().loss);
}

TEST_CASE("with mutation the history has the best and the tried loss of every step") {
  const Json recipe =
      with(small_recipe("side"), R"({"optimizer": {"type": "mutation"}, "epochs": 60})"_recipe);
  Run run = finished_run(made_up_table(), recipe);
  const std::vector<HistoryPoint> points = run.history();
  REQUIRE(points.size() == 60);
  for (std::size_t i = 1; i < points.size(); ++i) {
    CHECK(points[i].loss == std::min(points[i - 1].loss, points[i].tried_loss));
  }
  CHECK(run.progress()["mutation"].contains("kept"));
  CHECK(run.report()["train"]["loss"].get<double>() == doctest::Approx(points.back().loss));
}

}  // namespace
}  // namespace netling::run_tests
