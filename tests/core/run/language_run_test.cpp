#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "data/language/recitation.h"
#include "data/language/utf8.h"
#include "data/language/windows.h"
#include "model/language_views.h"
#include "support.h"
#include "training/plan.h"

namespace netling::run_tests {
namespace {

/// Words of one to four bytes a character, in a random order.
std::string made_up_prose(int words) {
  constexpr std::array vocabulary{"the", "naïve", "кот", "猫が", "🐈", "sat"};
  Random random(1);
  std::string text;
  for (int word = 1; word <= words; ++word) {
    (text += vocabulary[random.below(vocabulary.size())]) += word % 9 == 0 ? ".\n" : " ";
  }
  return text;
}

/// 100 different items, each of them twice.
std::string made_up_list() {
  std::string text;
  for (int item = 0; item < 200; ++item) text += join({"n", item % 100, "é\n"});
  return text;
}

Json tiny_language(const Json& changes = Json::object()) {
  return with(R"({"context": 8, "epochs": 2, "batchSize": 16,
    "layers": [{"type": "embedding", "units": 8}, {"type": "transformer", "heads": 2}],
    "optimizer": {"type": "adam", "learningRate": 0.03}})"_recipe,
              changes);
}

std::vector<std::string> items_in(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) lines.emplace_back(next_line(text));
  return lines;
}

TEST_CASE("prose and lists are read as text, and tables are not") {
  const auto kind_of = [](const std::string& text) {
    const Json about = describe(read_table_or_text(text));
    return about["kind"] != "text" ? "table" : about["text"]["list"] == true ? "list" : "prose";
  };
  const std::string prose =
      "It was late, and the harbour was empty.\nNobody, not even the cat, had stayed.\n\n"
      "She asked why; he did not know.\nThen the rain came\nand did not stop for days.\n";
  CHECK(kind_of(prose) == doctest::String("prose"));
  CHECK(kind_of(made_up_list()) == doctest::String("list"));
  CHECK(kind_of(made_up_csv(30)) == doctest::String("table"));
  std::string chinese;
  std::string classes = "answer\n";
  for (int line = 0; line < 30; ++line) {
    chinese += "天黑了，港口空无一人。\n";
    classes += line % 3 == 0 ? "yes\n" : "no\n";
  }
  CHECK(kind_of(chinese) == doctest::String("prose"));
  CHECK(kind_of(classes) == doctest::String("table"));
  CHECK(read_table_or_text(made_up_csv(3), {.kind = ReadAs::text}).kind() == Dataset::Kind::text);
  CHECK(read_text("\ufeffa\r\nb\rc").corpus()->text == "a\nb\nc");
}

TEST_CASE("the last tenth of running text is held out, and each of its characters is scored once") {
  const std::string text = made_up_prose(200);
  const Dataset data = read_text(text);
  const Problem problem(data, {{"context", 8}});
  const Windows& windows = *problem.windows();
  std::string predicted;
  for (const Row row : problem.split().validation) {
    const std::string_view window = windows.text(row);
    CHECK(count_characters(window) <= 9);
    predicted += window.substr(characters_after(window, 0, 1));
  }
  const std::size_t tenth = (count_characters(text) + 9) / 10;
  CHECK(text.ends_with(predicted));
  CHECK(count_characters(predicted) == tenth);
  CHECK(finished_run(data, tiny_language()).report()["validation"]["characters"] == tenth);

  const char* const held_out = data.corpus()->text.data() + text.size() - predicted.size();
  for (const float turn : {0.0F, 0.3F, 0.999F}) {
    CHECK(std::ranges::all_of(problem.split().train, [&](Row row) {
      const std::string_view window = windows.text(row, turn);
      return is_utf8(window) && window.data() + window.size() <= held_out;
    }));
  }
}

TEST_CASE("a random tenth of a list's different items is held out, with all their copies") {
  const auto held_out = [](int seed) {
    const TextSplit split = split_list(made_up_list(), 0.1, seed);
    const std::vector<std::string> items = items_in(split.validation().substr(1));
    CHECK(items.size() == 20);
    for (const std::string& item : items) CHECK(split.train().find(item) == std::string::npos);
    return std::set(items.begin(), items.end());
  };
  CHECK(held_out(1).size() == 10);
  CHECK(held_out(1) != held_out(2));
}

TEST_CASE("the scores of counting are those worked out by hand") {
  // It trains on "aabaabaab", and is asked for "ab" after the "b".
  const Json recipe = tiny_language({{"split", {{"validation", 0.18}}}});
  const Json scores = finished_run(read_text("aabaabaabab"), recipe).report()["validation"];
  // Of the 8 seconds of a pair, 5 are "a", and each count gains 1.
  const Json& counting = scores["counting"];
  CHECK(counting["characters"]["loss"] == doctest::Approx(-std::log(0.6 * 0.4) / 2));
  // "ba" is 2 of the 2 pairs after "b", of one kind, and "ab" is 3 of the 6 after "a", of two.
  const double both = (2 + 0.6) / (2 + 1) * (3 + 2 * 0.4) / (6 + 2);
  CHECK(counting["pairs"]["perplexity"] == doctest::Approx(1 / std::sqrt(both)));
  CHECK(scores["perplexity"] == doctest::Approx(std::exp(scores["loss"].get<double>())));
}

TEST_CASE("a model that recites its text is told from one that writes") {
  const std::string text = made_up_prose(300);
  const TextSplit split = split_running_text(read_text(text).corpus(), 0.1);
  CHECK(recited_share(text.substr(100, 60) + std::string(40, '-'), split) == doctest::Approx(0.6));
  const TextSplit ruled = split_running_text(read_text(text + std::string(90, '-')).corpus(), 0.1);
  CHECK(recited_share(std::string(80, '-'), ruled) == 0);  // which only validation has
  CHECK(recited_share("ab\nb\nabc\nab", split_list("ab\nbc\n", 0, 1)) == 0.5);

  std::string refrain;
  for (int line = 0; line < 40; ++line) refrain += "a black horse.\n";
  const Json report = finished_run(read_text(refrain), tiny_language({{"epochs", 30}})).report();
  CHECK(has_note(report, "recites"));
  CHECK(!has_note(finished_run(read_text(text), tiny_language()).report(), "recites"));
}

TEST_CASE("a language model learns, and writes as it is asked to") {
  Model model = finished_run(read_text(made_up_prose(500)), tiny_language({{"epochs", 4}})).model();
  CHECK(model.report()["validation"]["loss"] < 1.0);  // guessing among its characters gives 2.8

  std::string streamed;
  const auto add = [&](std::string_view piece) { streamed += piece; };
  const std::string text = model.generate("the", {.length = 40, .seed = 1, .on_text = add});
  CHECK(count_characters(text) == 40);
  CHECK(streamed == text);
  CHECK(Model::load(model.save()).generate("the", {.length = 40, .seed = 1}) == text);
  CHECK(model.generate("the", {.length = 40, .seed = 2}) != text);
  CHECK(model.generate("the§", {.length = 40, .seed = 1}) == text);

  // Within the context, the kept keys and values give what a whole pass does.
  std::string likeliest = "к";
  for (int step = 0; step < 7; ++step) likeliest += next_character(model, likeliest)[0].character;
  CHECK(likeliest.starts_with("кот"));
  CHECK("к" + model.generate("к", {.length = 7, .temperature = 0}) == likeliest);
  CHECK("к" + model.generate("к", {.length = 7, .top_k = 1}) == likeliest);

  CHECK(refusal([&] { model.generate("", {.temperature = -1}); }).starts_with("bad-argument"));
  CHECK(refusal([&] { model.generate("", {.items = 1}); }).starts_with("bad-argument"));
  CHECK(refusal([&] { model.generate("\xff"); }).starts_with("bad-argument"));
}

TEST_CASE("a temperature is a power of the probabilities, after top-k has cut them") {
  std::array probabilities{0.1F, 0.6F, 0.3F};
  Sampling{.temperature = 0.5, .top_k = 2}.apply(probabilities);
  CHECK(probabilities[0] == 0);
  CHECK(probabilities[1] == doctest::Approx(0.36 / (0.36 + 0.09)));
}

TEST_CASE("a model of a list writes items that start with the prompt") {
  Model model = finished_run(read_text(made_up_list()), tiny_language()).model();
  const std::vector<std::string> items = items_in(model.generate("n4", {.items = 6, .seed = 1}));
  CHECK(items.size() == 6);
  for (const std::string& item : items) CHECK(item.starts_with("n4"));
}

TEST_CASE("a run on a text resumes to the same weights, and not on another text") {
  const Dataset data = read_text(made_up_prose(200));
  const Json recipe = tiny_language({{"optimizer", {{"type", "muon"}}}, {"windows", 40}});
  Run whole = finished_run(data, recipe);
  Run begun(data, recipe);
  begun.advance(4);
  Run resumed = Run::resume(data, begun.checkpoint());
  resumed.advance();
  CHECK(weights_of(resumed) == weights_of(whole));
  Run repeated = finished_run(data, whole.recipe());
  CHECK(weights_of(repeated) == weights_of(whole));
  CHECK(refusal([&] { Run::resume(read_text("sat " + made_up_prose(199)), begun.checkpoint()); }) !=
        "accepted");
}

TEST_CASE("the rarest characters of too large an alphabet share one place") {
  std::string text = "aaa";
  for (char32_t character = 0x4e00; character < 0x4e00 + 9000; ++character) {
    append_utf8(text, character);
  }
  const Problem problem(read_text(text), Json::object());
  const Alphabet& alphabet = problem.windows()->language().alphabet;
  CHECK(alphabet.size() == 8192);
  CHECK(alphabet.spell(alphabet.index(U'a')) == "a");
  CHECK(alphabet.spell(alphabet.index(0x4e00 + 8999)) == "\ufffd");
}

TEST_CASE("what a language model cannot learn from is refused") {
  const auto refused = [](const std::string& text, const Json& changes = Json::object()) {
    return refusal([&] { finished_run(read_text(text), tiny_language(changes)); });
  };
  CHECK(refused(" \n") == "bad-data: The text is empty.");
  CHECK(refused("aaaa").starts_with("bad-data: The text has fewer than two"));
  CHECK(refused("ab\xff").starts_with("bad-data: The file is not UTF-8"));
  CHECK(refused("ab") == "accepted");
  CHECK(refused("abab", {{"target", "a"}}).starts_with("bad-recipe: target"));
  CHECK(refused("abab", {{"members", 2}}).starts_with("bad-recipe: members"));
  CHECK(refusal([] {
          plan(made_up_table(), {{"task", "language"}});
        }).starts_with("bad-recipe: target"));
}

}  // namespace
}  // namespace netling::run_tests
