#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "../support/npy.h"
#include "layers/builder.h"
#include "model/model_file.h"
#include "support.h"
#include "training/plan.h"

namespace netling::run_tests {
namespace {

constexpr float padding = std::numeric_limits<float>::quiet_NaN();

/// `first` says which of "a" and "é" comes first in `word`, which counting them cannot tell.
Dataset made_up_words() {
  Random random(1);
  std::string csv = "size,shop,word,first\n";
  for (int row = 0; row < 120; ++row) {
    const bool a_first = random.below(2) == 0;
    const auto filler = [&] { return std::string(random.below(3), "xyz"[random.below(3)]); };
    std::string word = filler() + (a_first ? "a" : "é");
    word += filler() + (a_first ? "é" : "a");
    csv += join({random.uniform(), ",s", random.below(3), ",", word, a_first ? ",a\n" : ",e\n"});
  }
  return read_table(csv);
}

Json word_recipe(const char* type = "gru") {
  Json recipe = R"({"target": "first", "split": {"group": false},
    "layers": [{"type": "embedding", "units": 4}, {"type": "gru", "units": 6},
               {"type": "dense", "units": 1, "activation": "sigmoid"}],
    "optimizer": {"type": "adam", "learningRate": 0.05}, "batchSize": 16, "epochs": 8})"_recipe;
  recipe["layers"][1]["type"] = type;
  if (type == std::string("transformer")) recipe["layers"][1] = {{"type", type}, {"heads", 2}};
  return recipe;
}

/// Rows of 2 to 5 steps, with a pressure and a flag each. The class is whether the pressure rose.
struct Readings {
  static constexpr std::array shape{5, 2};
  std::vector<float> x;
  std::vector<std::int32_t> classes;
  std::vector<std::int32_t> lengths;

  explicit Readings(float filler, int rows = 100) {
    Random random(2);
    for (int row = 0; row < rows; ++row) {
      lengths.push_back(2 + static_cast<int>(random.below(4)));
      classes.push_back(static_cast<int>(random.below(2)));
      float pressure = random.uniform(1010, 1012);
      for (int step = 0; step < shape[0]; ++step) {
        pressure += classes.back() == 1 ? 1 : -1;
        x.push_back(step < lengths.back() ? pressure : filler);
        x.push_back(step < lengths.back() ? static_cast<float>(step % 2) : filler);
      }
    }
  }
};

Json reading_recipe() {
  return R"({"layers": [{"type": "lstm", "units": 4},
                        {"type": "dense", "units": 1, "activation": "sigmoid"}],
    "optimizer": {"type": "adam", "learningRate": 0.05}, "batchSize": 16, "epochs": 10})"_recipe;
}

TEST_CASE("a stated recurrent network reads a table's text by its characters") {
  Run run = finished_run(made_up_words(), word_recipe());
  CHECK(run.scores(Part::test)["accuracy"] == 1);
  CHECK(run.importance()[0]["column"] == "word");

  Model model = Model::load(run.model().save());
  CHECK(model.recipe()["columns"] == R"({"size": "ignore", "shop": "ignore",
    "word": {"type": "text", "encode": "characters", "minCount": 3, "maxLength": 32}})"_recipe);
  CHECK(has_note(model.report(), "these are left out"));
  const Dataset rows = read_table("n,word\n1,xaé\n2,éya\n3,\n4,日本\n5," + std::string(40, 'x'));
  const Predictions answers = model.predict(rows);
  CHECK(answers.probabilities == run.current().predict(rows).probabilities);
  CHECK(model.encoder().labels()[answers.classes[0]] == "a");
  CHECK(model.encoder().labels()[answers.classes[1]] == "e");
  const std::string notes = Json(model.score(rows).notes).dump();
  CHECK(notes.find("first 32 characters (maxLength) of 1 text") != std::string::npos);
  CHECK(notes.find("unseen or rare in training, in 1 text") != std::string::npos);

  Run again = finished_run(made_up_words(), model.recipe());
  CHECK(weights_of(again) == weights_of(run));
}

TEST_CASE("a text's answer depends neither on the room for longer ones nor on its neighbours") {
  for (const char* type : {"rnn", "gru", "lstm", "transformer"}) {
    CAPTURE(type);
    Json recipe = with(word_recipe(type), {{"epochs", 1}});
    Run run = finished_run(made_up_words(), recipe);
    recipe["columns"]["word"]["maxLength"] = 7;
    Run tight = finished_run(made_up_words(), recipe);
    const auto last = [](Run& of, const std::string& rows) {
      return of.current().predict(read_table("n,word\n" + rows)).probabilities.back();
    };
    CHECK(last(run, "1,xaé") == last(run, "1,zzzzézzzzzzzzzzzza\n2,\n3,xaé"));
    CHECK(last(run, "1,xaé") == last(tight, "1,xaé"));
    CHECK(last(run, "1,xaé") != last(run, "1,xaéx"));
  }
}

TEST_CASE("lengths, NaN and an npy file give the same sequences, whatever pads them") {
  const Readings huge(1e30F);
  const Readings blank(padding);
  Run run = finished_run(from_encoded(huge.x, huge.shape, huge.classes, {}, huge.lengths),
                         reading_recipe());
  CHECK(run.scores(Part::test)["accuracy"] == 1);
  Run other = finished_run(from_encoded(blank.x, blank.shape, blank.classes), reading_recipe());
  CHECK(weights_of(other) == weights_of(run));
  const Dataset file = read_arrays(testing::npy_file("<f4", "100, 5, 2", blank.x),
                                   testing::npy_file("<i4", "100,", blank.classes));
  Run from_file = finished_run(file, reading_recipe());
  CHECK(weights_of(from_file) == weights_of(run));

  Model model = Model::load(run.model().save());
  const Json steps = model.encoder().to_json()["steps"];
  CHECK(std::abs(steps["centers"][0].get<double>() - 1011) < 1);
  CHECK(steps["centers"][1] == 0);  // a flag suits a network as it is
  CHECK(steps["scales"][1] == 1);
  const auto answer = [&](std::vector<float> x) {
    const std::array shape{static_cast<int>(x.size() / 2), 2};
    return model.predict(from_encoded(std::move(x), shape)).probabilities;
  };
  const std::vector<float> rising = answer({1011, 0, 1012, 1, 1013, 0});
  CHECK(rising[1] > 0.5);
  std::vector<float> longer{1011, 0, 1012, 1, 1013, 0};
  longer.resize(20, padding);
  CHECK(answer(longer) == rising);
  CHECK(refusal([&] { answer(std::vector<float>(12, 1)); }).find("Row 1 has 6 steps") !=
        std::string::npos);
  CHECK(refusal([&] {
          model.predict(from_encoded({1, 2, 3}, std::array{1, 3}));
        }).find("shape [5,2]") != std::string::npos);
}

TEST_CASE("a run on sequences is planned, and resumes to the same weights") {
  const Readings blank(padding, 40);
  const Dataset readings = from_encoded(blank.x, blank.shape, blank.classes);
  for (const auto& [data, recipe] :
       {std::pair(made_up_words(), word_recipe()), std::pair(readings, reading_recipe())}) {
    Run run(data, with(recipe, {{"epochs", 2}}));
    run.advance(2);
    Run resumed = Run::resume(data, run.checkpoint());
    run.advance();
    resumed.advance();
    CHECK(weights_of(resumed) == weights_of(run));
  }
  const Json first = plan(made_up_words(), word_recipe())["encoded"][0];
  CHECK(first.size() == 32);
  CHECK(first[0] >= 2);
  CHECK(first[31] == 0);
}

TEST_CASE("a narrow npy file is a sequence of single numbers, for layers that read one") {
  const Readings readings(padding);
  std::vector<float> pressures;
  for (std::size_t at = 0; at < readings.x.size(); at += 2) pressures.push_back(readings.x[at]);
  const Dataset file = read_arrays(testing::npy_file("<f4", "100, 5", pressures),
                                   testing::npy_file("<i4", "100,", readings.classes));
  Run run = finished_run(file, reading_recipe());
  CHECK(run.current().signature()["inputShape"] == Json{5, 1});
  CHECK(run.scores(Part::test)["accuracy"] == 1);
}

TEST_CASE("two sizes are still a grey image for other layers") {
  const Readings whole(0);
  CHECK(plan(from_encoded(whole.x, whole.shape, whole.classes), Json::object())["inputShape"] ==
        Json{5, 2, 1});
}

TEST_CASE("what cannot be a sequence is refused") {
  const auto says = [](const std::function<void()>& action, const char* words) {
    const std::string said = refusal(action);
    CHECK_MESSAGE(said.find(words) != std::string::npos, said);
  };
  const Readings blank(padding, 30);
  says([&] { plan(from_encoded(blank.x, blank.shape, blank.classes), Json::object()); },
       "only a network for sequences");
  says([] { from_encoded({1, padding, 2, 3}, std::array{2, 2}); },
       "Row 1 has an input that is NaN");
  says([] { from_encoded({padding, padding}, std::array{2, 1}); },
       "Row 1 has an input that is NaN");
  says([] { from_encoded({1, 2}, std::array{2, 1}, {}, {}, std::array{3}); }, "from 1 to 2");
  says([] { from_encoded({1, 2}, std::array{2, 1}, {}, {}, std::array{1, 1}); },
       "1 row but 2 lengths");
  says([] { from_encoded({1, 2}, std::array{2}, {}, {}, std::array{1}); }, "[steps, 1]");

  const Dataset words = made_up_words();
  const auto with_columns = [&](const char* columns) {
    return [&, columns] { plan(words, with(word_recipe(), {{"columns", Json::parse(columns)}})); };
  };
  says(with_columns(R"({"word": "ignore", "shop": "ignore"})"), "no text column");
  says(with_columns(R"({"word": "characters", "size": "raw"})"), "is an input too");
  says(with_columns(R"({"word": "text"})"), "columns.word.encode: does not suit");
}

TEST_CASE("every layer that needs a sequence makes the data one") {
  const Readings whole(0, 30);
  const Dataset data = from_encoded(whole.x, whole.shape, whole.classes);
  int count = 0;
  for (const LayerType* type : layer_types()) {
    if (!Json::parse(type->schema).value("sequences", false)) continue;
    ++count;
    const Problem problem(data, {{"layers", {{{"type", type->name}}}}});
    CHECK_MESSAGE(problem.fit(problem.split().train).shape() == Shape::sequence(5, 2), type->name);
  }
  CHECK(count >= 8);
}

TEST_CASE("a damaged encoder of sequences is refused") {
  const Readings whole(0, 30);
  const auto encoder_of = [](const Dataset& data, const Json& recipe) {
    const Problem problem(data, recipe);
    return problem.fit(problem.split().train).to_json();
  };
  const Json text = encoder_of(made_up_words(), word_recipe());
  const Json steps =
      encoder_of(from_encoded(whole.x, whole.shape, whole.classes), reading_recipe());
  const auto is_refused = [](Json encoder, const char* place, Json value) {
    encoder[Json::json_pointer(place)] = std::move(value);
    return refusal([&] { Encoder::from_json(encoder); }).starts_with("bad-model");
  };
  CHECK(Encoder::from_json(text).to_json() == text);
  CHECK(Encoder::from_json(steps).to_json() == steps);
  CHECK(is_refused(text, "/columns/0/codePoints/1", 1));
  CHECK(is_refused(text, "/columns/0/maxLength", 33));
  CHECK(is_refused(text, "/columns/1", text["columns"][0]));
  CHECK(is_refused(text, "/shape", Json::array({32})));
  CHECK(is_refused(steps, "/steps/scales/0", 0));
  CHECK(is_refused(steps, "/shape/1", 3));
}

}  // namespace
}  // namespace netling::run_tests
