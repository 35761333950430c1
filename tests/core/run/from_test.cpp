#include <algorithm>

#include "netling.h"
#include "run/support.h"
#include "training/training.h"

namespace netling::run_tests {
namespace {

/// The made-up table's rows from `first` to before `end`.
std::string some_rows(int first, int end) {
  const std::string header = made_up_csv(0);
  return header + made_up_csv(end).substr(made_up_csv(first).size());
}

Json ensemble_recipe() {
  return with(small_recipe("side"), {{"members", 4}, {"earlyStopping", true}, {"epochs", 4}});
}

RunOptions from(Run& run) { return {.from = starting_point(Model::load(run.model().save()))}; }

bool overlap(const std::vector<Row>& some, const std::vector<Row>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

/// No row that a member of `earlier` learnt from is tested on, or stops that member, in `later`.
void check_held_out(Run& earlier, Run& later) {
  const auto& before = earlier.training().ensemble().rows().members;
  const auto& after = later.training().ensemble().rows().members;
  for (std::size_t member = 0; member < before.size(); ++member) {
    CHECK_FALSE(after[member].held_out.empty());
    CHECK_FALSE(overlap(before[member].train, after[member].held_out));
    CHECK_FALSE(overlap(before[member].train, later.training().data().setup.split.test));
  }
}

TEST_CASE("a run from a model starts at its answers, with its encoder") {
  Run first = finished_run(made_up_table(120), ensemble_recipe());
  const Dataset others = made_up_table(60, 2);
  Run next(others, Json::object(), from(first));
  CHECK(next.current().encoder().to_json() == first.current().encoder().to_json());
  CHECK(next.current().predict(others).probabilities ==
        first.current().predict(others).probabilities);
  next.advance();
  CHECK(next.recipe()["layers"] == first.recipe()["layers"]);
  CHECK(next.recipe()["optimizer"]["learningRate"] < first.recipe()["optimizer"]["learningRate"]);
  CHECK(has_note(next.report(), "were not recognised here"));

  const std::vector<float> weights = weights_of(next);
  next.replay();
  CHECK(weights_of(next) == weights_of(first));
  next.advance();
  CHECK(weights_of(next) == weights);
  const Json rate = next.recipe()["optimizer"];
  CHECK(Run(others, Json::object(), from(next)).recipe()["optimizer"] == rate);
}

TEST_CASE("rows that a model met keep their parts when more are appended, again and again") {
  Run first = finished_run(made_up_table(100), ensemble_recipe());
  Run second = finished_run(made_up_table(160), {{"seed", 5}}, from(first));
  Run third = finished_run(made_up_table(200), Json::object(), from(second));
  check_held_out(first, second);
  check_held_out(second, third);
  CHECK(std::ranges::includes(third.training().data().setup.split.test,
                              first.training().data().setup.split.test));
  CHECK(third.rows()["test"] == 40);
  CHECK(has_note(third.report(), "It had met 160 of these rows, and 40 are new"));
  CHECK_FALSE(has_note(third.report(), "flatter"));

  RunOptions fold = from(first);
  fold.fold = Fold{1, 3};
  Run tested(made_up_table(160), Json::object(), fold);
  const Split& split = tested.training().data().setup.split;
  CHECK(split.train.size() + split.validation.size() + split.test.size() == 160);
  CHECK_FALSE(overlap(first.training().ensemble().rows().members.back().train, split.test));
}

TEST_CASE("rows in another order, or of a refit, are all taken as learnt") {
  const Json recipe = small_recipe("amount");
  const std::string turned =
      some_rows(50, 100) + (made_up_csv(50) + some_rows(100, 140).substr(made_up_csv(0).size()))
                               .substr(made_up_csv(0).size());
  const Model plain = train(made_up_table(100), recipe);
  const Model refitted = train(made_up_table(100), recipe, {.refit = true});
  for (const auto& [model, csv] : {std::pair(&plain, turned), {&refitted, made_up_csv(140)}}) {
    Run run(read_table(csv), Json::object(), {.from = starting_point(*model)});
    const Split& split = run.training().data().setup.split;
    REQUIRE(split.test.size() == 8);
    CHECK(split.test.front() >= 100);
    CHECK(split.validation.front() >= 100);
  }
}

TEST_CASE("a report says when held-out rows may have been learnt") {
  Run first = finished_run(made_up_table(100), small_recipe("side"));
  const auto report = [&](const std::string& csv, std::optional<Dataset> test = {}) {
    RunOptions options = from(first);
    options.test = std::move(test);
    return Run(read_table(csv), Json::object(), options).report();
  };
  CHECK(has_note(report(some_rows(10, 130)), "were not recognised here"));
  CHECK(has_note(report(made_up_csv(100) + made_up_csv(60).substr(made_up_csv(0).size())),
                 "the same as rows that it learnt from"));
  CHECK(has_note(report(some_rows(100, 150), made_up_table(100)), "so its scores flatter"));
}

TEST_CASE("a model's lineage does not grow with its rows, and has no digest of a few") {
  const Json recipe = with(small_recipe("side"), {{"epochs", 1}});
  const Model many = train(made_up_table(400), recipe);
  CHECK(many.lineage().dump().size() < 250);
  const Model more = train(made_up_table(403), Json::object(), {.from = &many});
  CHECK(more.lineage()["cohorts"] == many.lineage()["cohorts"]);
  CHECK(more.lineage()["untraced"] == 3);

  Model damaged = many.copy();
  damaged.set_lineage(with(many.lineage(), {{"epochs", 0}}));
  CHECK(refusal([&] { starting_point(damaged); }).starts_with("bad-model"));
}

TEST_CASE("a run from a model names what that model cannot read or answer") {
  std::string before = "x,town,kind\n";
  std::string after = "x,town,kind,extra\n";
  for (int row = 0; row < 40; ++row) {
    before += join({row % 7, row % 2 == 0 ? ",Oslo," : ",Rome,", row % 3 == 0 ? "a\n" : "b\n"});
    after += join({row % 5, row % 4 == 0 ? ",Bern," : ",Rome,", row < 6 ? "c," : "b,", row, "\n"});
  }
  const Model first = train(read_table(before), {{"target", "kind"}, {"epochs", 1}});
  const Json report = train(read_table(after), {{"target", "kind"}}, {.from = &first}).report();
  CHECK(has_note(report, R"(Left out 6 rows of classes that the model does not have: \"c\")"));
  CHECK(has_note(report, R"(\"town\" (10 rows: \"Bern\"))"));
  CHECK(has_note(report, R"(new columns: \"extra\")"));
  CHECK(has_note(report, R"(no example of \"a\", so the model may)"));
  CHECK(refusal([&] {
          train(read_table("x,kind\n1,a\n"), {}, {.from = &first});
        }).starts_with("unknown-column"));
}

TEST_CASE("a run from a model takes the recipe that made it, and refuses another network") {
  const Dataset data = made_up_table(60);
  const Json recipe = with(small_recipe("band"), {{"derived", {"squares"}}, {"epochs", 1}});
  const Model first = train(data, recipe);
  const auto outcome = [&](const Json& stated) {
    return refusal([&] { plan(data, stated, {.from = starting_point(first)}); });
  };
  CHECK(outcome(recipe) == "accepted");
  CHECK(outcome(first.recipe()) == "accepted");
  CHECK(outcome({{"target", "side"}}).starts_with("bad-recipe: target: differs"));
  CHECK(outcome({{"members", 2}}).starts_with("bad-recipe: members"));
  CHECK(outcome({{"layers", small_recipe("side")["layers"]}}).starts_with("bad-recipe: layers"));
  CHECK(outcome({{"columns", {{"a", "ignore"}}}}).starts_with("bad-recipe: columns"));
}

TEST_CASE("the checkpoint of a run from a model resumes without that model") {
  Run first = finished_run(made_up_table(80), ensemble_recipe());
  const Dataset data = made_up_table(120);
  Run whole = finished_run(data, Json::object(), from(first));
  for (const int steps : {0, 3}) {
    Run broken(data, Json::object(), from(first));
    if (steps > 0) broken.advance(steps);
    Run resumed = Run::resume(data, broken.checkpoint());
    resumed.advance();
    CHECK(resumed.model().save() == whole.model().save());
  }
}

TEST_CASE("a model of version 1 goes on, and its report says that its rows are not known") {
  const Model old = Model::load(read_test_file("reference/exports/conv-net.safetensors"));
  Random random(3);
  const std::array shape{13, 11, 3};
  std::vector<float> x(static_cast<std::size_t>(24 * 13 * 11 * 3));
  for (float& number : x) number = random.uniform();
  std::vector<std::int32_t> y(24);
  for (std::int32_t& label : y) label = static_cast<std::int32_t>(random.below(3));
  const Model next = train(from_encoded(x, shape, y), {{"epochs", 1}}, {.from = &old});
  CHECK(next.encoder().to_json() == old.encoder().to_json());
  CHECK(has_note(next.report(), "were not recognised here"));
}

}  // namespace
}  // namespace netling::run_tests
