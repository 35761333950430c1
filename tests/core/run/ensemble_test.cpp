#include <algorithm>
#include <cmath>
#include <set>

#include "netling.h"
#include "run/support.h"
#include "training/loans.h"

namespace netling::run_tests {
namespace {

Json ensemble_recipe(const std::string& target) {
  return with(small_recipe(target),
              R"({"members": 4, "averaging": 0.9, "earlyStopping": {"patience": 3}})"_recipe);
}

/// Each member's own outputs for some rows.
std::vector<std::vector<float>> member_outputs(Run& run, std::span<const Row> rows) {
  std::vector<std::vector<float>> each;
  for (int member = 0; member < run.current().members(); ++member) {
    Network& network = run.current().network(member);
    each.emplace_back(rows.size() * network.output_size());
    network.predict(run.training().data().examples, rows, each.back());
  }
  return each;
}

bool share_a_row(const std::vector<Row>& some, const std::vector<Row>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

TEST_CASE(
    "members are stopped on rows that they do not learn from, and cover all but the test rows") {
  std::string csv = "x,family,y\n";
  for (int row = 0; row < 240; ++row)
    csv += join({row % 17, ",f", row / 4, ",", row % 13 + 0.5, "\n"});
  Run run(read_table(csv), R"({"target": "y", "members": 6, "earlyStopping": true, "epochs": 2,
    "split": {"group": "family"}, "layers": [{"type": "dense", "units": 1}]})"_recipe);
  const Split& split = run.training().data().setup.split;
  const EnsembleRows& rows = run.training().ensemble().rows();
  const auto families = [](std::vector<Row> some) {
    for (Row& row : some) row /= 4;
    return some;
  };
  REQUIRE(rows.validated == 2);
  std::set<Row> learnt;
  for (int member = 0; member < 6; ++member) {
    const auto& [train, held_out] = rows.members[member];
    CHECK(held_out.size() >= 20);
    CHECK_FALSE(share_a_row(families(train), families(held_out)));
    CHECK_FALSE(share_a_row(train, split.test));
    CHECK_FALSE(share_a_row(held_out, split.test));
    CHECK(share_a_row(train, split.validation) == (member >= rows.validated));
    learnt.insert(train.begin(), train.end());
  }
  CHECK(learnt.size() == 240 - split.test.size());
}

TEST_CASE("no member of a forecast learns from rows after those that it is stopped on") {
  std::string csv = "day,y\n";
  for (int row = 0; row < 100; ++row) csv += join({row, ",", row * 0.3 + row % 7, "\n"});
  Run run(read_table(csv), R"({"target": "y", "members": 4, "earlyStopping": true, "epochs": 2,
    "columns": {"day": "standardize"}, "split": {"time": "day"},
    "layers": [{"type": "dense", "units": 1}]})"_recipe);
  for (const auto& [train, held_out] : run.training().ensemble().rows().members) {
    CHECK(train.back() < held_out.front());
  }
}

TEST_CASE(
    "an ensemble is scored by its mean, on the validation rows of those that never saw them") {
  Run run = finished_run(made_up_table(300), with(ensemble_recipe("band"), {{"temperature", 2}}));
  for (const auto& [part, members] : {std::pair(Part::test, 4), {Part::validation, 2}}) {
    const Outcomes outcomes = run.outcomes(part);
    const std::vector<std::vector<float>> each = member_outputs(run, outcomes.rows);
    CHECK(each[0] != each[1]);
    double loss = 0;
    for (std::size_t row = 0; row < outcomes.rows.size(); ++row) {
      std::array<double, 3> roots{};
      for (std::size_t label = 0; label < 3; ++label) {
        for (int member = 0; member < members; ++member)
          roots[label] += each[member][3 * row + label];
        roots[label] = std::sqrt(roots[label]);
      }
      const double total = roots[0] + roots[1] + roots[2];
      CHECK(outcomes.predicted.probabilities[3 * row] == doctest::Approx(roots[0] / total));
      loss -= std::log(roots[outcomes.classes[row]] / total);
    }
    CHECK(outcomes.loss == doctest::Approx(loss / static_cast<double>(outcomes.rows.size())));
  }
}

TEST_CASE("the loss of an ensemble is the plain loss of its answers") {
  Run numbers =
      finished_run(made_up_table(), with(ensemble_recipe("amount"), {{"scaleTarget", false}}));
  const Json scores = numbers.scores(Part::test);
  CHECK(std::sqrt(scores["loss"].get<double>()) == doctest::Approx(scores["rmse"].get<double>()));

  const Outcomes sides =
      finished_run(made_up_table(), ensemble_recipe("side")).outcomes(Part::test);
  double loss = 0;
  for (std::size_t row = 0; row < sides.rows.size(); ++row) {
    loss -= std::log(sides.predicted.probabilities[2 * row + sides.classes[row]]);
  }
  CHECK(sides.loss == doctest::Approx(loss / static_cast<double>(sides.rows.size())));
}

TEST_CASE("an ensemble is the same however it is sliced, resumed or saved") {
  const Dataset data = made_up_table();
  const Json recipe = with(ensemble_recipe("rare"), {{"temperature", "auto"}});
  Run whole = finished_run(data, recipe);
  CHECK(has_note(whole.report(), "averages 4 networks"));
  CHECK(has_note(whole.report(), "members' held-out rows"));
  CHECK(whole.history().back().epoch == whole.report()["epochs"]);

  Run sliced(data, recipe);
  for (int steps = 1; sliced.advance(steps, steps % 2 == 0 ? 1e-6 : 1); steps = steps % 9 + 1) {
    if (steps == 7) sliced = Run::resume(data, sliced.checkpoint());
  }
  CHECK(weights_of(sliced) == weights_of(whole));
  CHECK(sliced.report() == whole.report());

  Model loaded = Model::load(whole.model().save());
  CHECK(loaded.predict(data).probabilities == whole.current().predict(data).probabilities);
  CHECK(loaded.predict(data).classes == whole.current().predict(data).classes);
  CHECK(loaded.tensors().front().name == "layers.0.weight");
  CHECK(loaded.tensors().back().name == "members.3.layers.1.bias");
}

TEST_CASE("members that train on loan end in the same bits, and a recalled loan changes nothing") {
  const Dataset data = made_up_table();
  Run whole(data, ensemble_recipe("side"));
  whole.advance(3);
  whole.set({{"learningRate", 0.05}});
  whole.advance();

  Run home(data, ensemble_recipe("side"));
  home.advance(3);
  Run copy = Run::resume(data, home.checkpoint());
  const std::string recalled =
      train_loan(copy.training(), lend_members(home.training(), 2), Run::no_time_limit);
  home.set({{"learningRate", 0.05}});
  take_back(home.training(), recalled);

  copy = Run::resume(data, home.checkpoint());
  int loans = 0;
  for (std::string loan; !(loan = lend_members(home.training(), 2)).empty(); ++loans) {
    // The last loan takes its members to their end, while the run waits for them.
    const bool is_last = loans == 3;
    CHECK(home.advance(is_last ? Run::all_steps : 2) == !is_last);
    CHECK(home.progress()["state"] == "paused");
    take_back(home.training(), train_loan(copy.training(), loan, is_last ? Run::no_time_limit : 0));
  }
  CHECK(loans == 4);
  CHECK(weights_of(home) == weights_of(whole));
  CHECK(home.report() == whole.report());
}

TEST_CASE("a search's trial of an ensemble has the validation scores of the whole") {
  const Dataset data = made_up_table();
  const Json recipe = with(ensemble_recipe("side"), {{"temperature", "auto"}});
  Run part = finished_run(data, recipe, {.validation_only = true});
  Run whole = finished_run(data, recipe);
  CHECK(part.progress()["examples"] < whole.progress()["examples"]);
  CHECK(part.scores(Part::validation) == whole.scores(Part::validation));
}

TEST_CASE("a refitted ensemble learns from every row, and its members are still stopped") {
  const Dataset data = made_up_table();
  Model model = train(data, ensemble_recipe("side"), {.refit = true});
  Run again = finished_run(data, model.recipe());
  CHECK(again.rows()["train"] == 200);
  CHECK(again.report().contains("bestEpoch"));
  CHECK(weights_of(again) == weights_of(model));
}

TEST_CASE("averaging keeps the moving average of the weights") {
  const Dataset data = made_up_table();
  const Json recipe = with(small_recipe("amount"), {{"batchSize", "all"}, {"epochs", 30}});
  Run plain(data, recipe);
  std::vector<float> average = weights_of(plain);
  for (int step = 0; step < 30; ++step) {
    plain.advance(1);
    const float share = std::max(0.4F, 1 / (1 + 0.3F * static_cast<float>(step)));
    const std::vector<float> weights = weights_of(plain);
    for (std::size_t i = 0; i < weights.size(); ++i)
      average[i] += share * (weights[i] - average[i]);
  }
  Run averaged = finished_run(data, with(recipe, {{"averaging", 0.6}}));
  const std::vector<float> kept = weights_of(averaged);
  CHECK(kept != weights_of(plain));
  for (std::size_t i = 0; i < kept.size(); ++i) CHECK(kept[i] == doctest::Approx(average[i]));
}

#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
TEST_CASE("members on one, two and three threads give the same model file") {
  const Dataset data = made_up_table();
  const std::string one = train(data, ensemble_recipe("band")).save();
  for (const int threads : {2, 3}) {
    const bool same = train(data, ensemble_recipe("band"), {.threads = threads}).save() == one;
    CHECK(same);
  }
}
#endif

}  // namespace
}  // namespace netling::run_tests
