#include <bit>
#include <cmath>

#include "data/reading/numbers.h"
#include "data/table.h"
#include "explanation/dependence.h"
#include "explanation/importance.h"
#include "explanation/row_weights.h"
#include "explanation/support.h"
#include "metrics/scores.h"

namespace netling::run_tests {
namespace {

using doctest::Approx;
using doctest::Contains;

const char* const one_row = "a,b,noise,colour\n1.5,-120,0.5,red\n";

/// The probability of "yes" when the columns outside `coalition` come from each background row, by
/// predicting rows of text.
std::vector<double> answers_with(Model& model, unsigned coalition) {
  const std::vector<std::string> own{"1.5", "-120", "0.5", "red"};
  const FeatureRows background = background_of(model);
  std::string csv = "a,b,noise,colour\n";
  for (std::size_t row = 0; row < background.rows; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      const double value = background.columns[column].values[row];
      const std::string other = column < 3 ? number_text(value) : value == 0 ? "blue" : "red";
      csv += ((coalition >> column & 1) != 0 ? own[column] : other) + (column < 3 ? "," : "\n");
    }
  }
  const Predictions predictions = model.predict(read_table(csv));
  std::vector<double> answers(background.rows);
  for (std::size_t row = 0; row < answers.size(); ++row)
    answers[row] = answer_at(predictions, row, 1);
  return answers;
}

double worth_of(Model& model, unsigned coalition) {
  const std::vector<double> weights =
      row_weights(answers_with(model, 0), model.extras().typical.at(1));
  const std::vector<double> answers = answers_with(model, coalition);
  return std::inner_product(answers.begin(), answers.end(), weights.begin(), 0.0);
}

TEST_CASE("the background's weights move its mean to the typical answer, within bounds") {
  const std::vector<double> answers{0, 1};
  CHECK(row_weights(answers, 0.7)[1] == Approx(0.7));
  CHECK(row_weights(answers, {})[1] == 0.5);
  CHECK(row_weights(answers, 5)[1] ==
        Approx(1 / (1 + std::exp(-1 / spread_of(answers).deviation))));
  CHECK(row_weights(std::vector{2.0, 2.0}, 3)[1] == 0.5);
}

TEST_CASE("contributions are the exact Shapley values, also from a saved model") {
  Model model = trained(made_up_table(), with(small_recipe("side"), {{"members", 2}}));
  const Explanation explained = explain(model, read_table(one_row)).at(0);
  std::vector<double> worths;
  worths.reserve(16);
  for (unsigned coalition = 0; coalition < 16; ++coalition)
    worths.push_back(worth_of(model, coalition));
  CHECK(explained.label == "yes");
  CHECK(explained.base == Approx(worths[0]));
  CHECK(explained.value == Approx(worths[15]));
  const std::vector<double> weights{1.0 / 4, 1.0 / 12, 1.0 / 12, 1.0 / 4};
  for (unsigned column = 0; column < 4; ++column) {
    double exact = 0;
    for (unsigned others = 0; others < 16; ++others) {
      if ((others >> column & 1) != 0) continue;
      exact += weights[std::popcount(others)] * (worths[others | 1U << column] - worths[others]);
    }
    CHECK(explained.contributions.items[column].second == Approx(exact));
  }
  Model opened = Model::load(model.save());
  CHECK(as_json(explain(opened, read_table(one_row)).at(0)) == as_json(explained));
}

TEST_CASE("a linear model's contributions are its slopes times the distance from the mean") {
  const Dataset data = made_up_table(400);
  Model model =
      trained(data, with(small_recipe("amount"), R"({"split": {"validation": 0, "test": 0},
      "layers": [{"type": "dense", "units": 1, "activation": "linear"}], "epochs": 4})"_recipe));
  const std::vector<double> answers = model.predict(data).values;
  const std::vector<double>& a = data.table().columns[0].numbers;
  const std::vector<double> apart =
      model.predict(read_table("a,b,noise,colour\n0,0,0,red\n1,0,0,red\n")).values;
  const Explanation explained = explain(model, read_table(one_row)).at(0);
  CHECK(explained.target == "amount");
  CHECK(explained.base == Approx(std::reduce(answers.begin(), answers.end()) / 400));
  CHECK(
      explained.contributions.items[0].second ==
      Approx((apart[1] - apart[0]) * (1.5 - std::reduce(a.begin(), a.end()) / 400)).epsilon(0.01));

  const Dependence along = dependence(model, "a");
  const std::vector<double>& mean = along.answers.at(0).mean;
  CHECK((mean.back() - mean[0]) / (along.values->back() - along.values->at(0)) ==
        Approx(apart[1] - apart[0]).epsilon(1e-3));
  CHECK(along.answers[0].low[3] < mean[3]);
  CHECK(along.answers[0].high[3] > mean[3]);
  CHECK(dependence(model, "colour").categories == std::vector<std::string>{"blue", "red"});
  CHECK(refusal([&] { dependence(model, "color"); }) == Contains("Did you mean \"colour\""));

  Shuffler shuffler(model);
  while (shuffler.step()) {
  }
  const std::vector<Importance> ranked = shuffler.take();
  CHECK(ranked[0].column == "a");
  // Two numbers from −2 to 2 are 4/3 apart on average, and 512 swaps measure that to about 3%.
  CHECK(ranked[0].mean == Approx((apart[1] - apart[0]) * 4 / 3).epsilon(0.12));
  CHECK(ranked[3].column == "noise");
}

TEST_CASE("of several classes the likeliest is explained, unless another is named") {
  Model model = trained(made_up_table(), small_recipe("band"));
  const Dataset rows = read_table("a,b,noise,colour\n2,100,0.5,red\n-2,,0.5,green\n");
  const Predictions predictions = model.predict(rows);
  const std::vector<Explanation> usual = explain(model, rows);
  CHECK(usual[0].label == "high");
  CHECK(usual[1].label == "low");
  CHECK(total_of(usual[1]) == Approx(answer_at(predictions, 1, 1)));
  CHECK(total_of(explain(model, rows, {.label = "middle"})[0]) ==
        Approx(answer_at(predictions, 0, 2)));
  CHECK(refusal([&] { explain(model, rows, {.label = "hihg"}); }) ==
        Contains("Did you mean \"high\""));
  CHECK(refusal([&] { explain(model, rows, {.target = "band"}); }) == Contains("Name a label"));
  CHECK(refusal([&] { explain(model, read_table("a\n1\n")); }) == Contains("lacks 3 columns"));
}

TEST_CASE("each of several labels can be explained") {
  Json recipe =
      with(small_recipe("side"), R"({"target": ["side", "rare"], "task": "multiLabel"})"_recipe);
  recipe["columns"].erase("rare");
  recipe["layers"][1]["units"] = 2;
  Model model = trained(made_up_table(), recipe);
  const Dataset row = read_table(one_row);
  CHECK(explain(model, row)[0].label == "side");
  CHECK(total_of(explain(model, row, {.label = "rare"})[0]) ==
        Approx(model.predict(row).probabilities[1]));
}

TEST_CASE("a text counts as one column, and its words are ranked") {
  Model model = Model::load(trained(reviews(200), review_recipe()).save());
  const Dataset rows =
      read_table("review,minutes,city\nThe zzz cast was AWFUL so awful,95,city1\n,100,\n");
  const std::vector<Explanation> explained = explain(model, rows);
  CHECK(explained[0].base == Approx(0.5).epsilon(0.1));
  CHECK(explained[0].contributions.items[0].second < -0.35);
  const std::vector<WordContribution>& words = explained[0].words->items.at(0).second;
  REQUIRE(words.size() == 5);  // "zzz" is unknown, and "awful" counts once
  CHECK(words[0].word == "AWFUL");
  CHECK(words[0].contribution < -5 * std::abs(words[1].contribution));
  CHECK(explained[1].words->items.at(0).second.empty());
  CHECK(total_of(explained[1]) == Approx(model.predict(rows).probabilities[3]));
  CHECK(refusal([&] { dependence(model, "review"); }) == Contains("is a text"));
}

TEST_CASE("the background holds no value that is one row's alone") {
  Random random(3);
  std::string csv = "salary,rooms,sparse,y\n";
  for (int row = 0; row < 60; ++row) {
    csv += join({random.below(1'000'000), ",", random.below(3), ",",
                 row % 2 == 0 ? "" : join({row * row}), ",", random.uniform(), "\n"});
  }
  const Dataset data = read_table(csv);
  const Model model =
      trained(data, R"({"target": "y", "epochs": 1, "split": {"validation": 0, "test": 0},
      "columns": {"salary": "standardize", "rooms": "standardize", "sparse": "standardize"},
      "layers": [{"type": "dense", "units": 1, "activation": "linear"}]})"_recipe);
  const FeatureRows background = background_of(model);
  for (const std::size_t column : {0, 1, 2}) {
    for (const double value : background.columns[column].values) {
      const auto sharing = std::ranges::count(data.table().columns[column].numbers, value);
      CHECK((column == 1 ? sharing >= 5 : sharing == 0));
    }
  }
  const auto is_missing = [](double value) { return std::isnan(value); };
  CHECK(std::ranges::count_if(background.columns[2].values, is_missing) == 16);
}

TEST_CASE("a background that does not fit the encoder is refused") {
  const ModelFile file = trained(reviews(100), review_recipe()).to_file();
  const auto with_cell = [&](const char* place, const Json& cell) {
    ModelFile damaged = file;
    damaged.parts["background"][Json::json_pointer(place)] = cell;
    return refusal([&] { Model::load(write_model_file(damaged)); });
  };
  CHECK(with_cell("/2/0", 1) == "accepted");
  CHECK(with_cell("/2/0", 4) == Contains("bad-model"));
  CHECK(with_cell("/2/0", 0.5) == Contains("bad-model"));
  CHECK(with_cell("/1/0", "x") == Contains("bad-model"));
  CHECK(with_cell("/0/0", {1, 1}) == Contains("bad-model"));
  CHECK(with_cell("/0/0", {100000}) == Contains("bad-model"));
  CHECK(with_cell("/1", {1, 2}) == Contains("bad-model"));
}

}  // namespace
}  // namespace netling::run_tests
