#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "data/text/vocabulary.h"
#include "data_helpers.h"

namespace netling::data_test {
namespace {

/// A text's terms of one kind, with a bar after each.
std::string terms_in(std::string_view text, Term::Kind kind) {
  TermReader reader(true);
  std::string all;
  for (const Term term : reader.read(text)) {
    if (term.kind == kind) all += join({term.text, "|"});
  }
  return all;
}

/// One of 200 made-up words, which depends on nothing but the arguments.
std::string made_up_word(int row, int place) {
  const int which = static_cast<int>(200 * noise(row, 50 + place));
  return {"bdfgklmnpr"[which % 10], 'a', "stvzc"[which / 10 % 5], "eiou"[which / 50]};
}

/// Six such words. With `tells`, another says whether the row is odd.
std::string made_up_sentence(int row, bool tells) {
  std::string text = !tells ? "we" : row % 2 == 1 ? "good" : "poor";
  for (int place = 0; place < 6; ++place) text += " " + made_up_word(row, place);
  return text;
}

/// The resolved entry of the first column, beside a number and a target that says which rows are
/// odd.
Json entry_for(const std::string& name, const std::function<std::string(int)>& cell,
               const char* recipe = R"({"target": "y"})") {
  const Dataset data = read_table(csv_of(name + ",x,y", 300, [&](int row) {
    return join({cell(row), ",", noise(row), ",", row % 2});
  }));
  return Problem(data, Json::parse(recipe)).settings()["columns"][name];
}

bool is_text_entry(const Json& entry) { return entry.is_object() && entry["type"] == "text"; }

TEST_CASE("a text is cut into words, pairs and runs") {
  CHECK(terms_in("Win  £5!", Term::word) == "win|£|5|!|");
  CHECK(terms_in("Win  £5!", Term::pair) == "win £|£ 5|5 !|");
  CHECK(terms_in("Win  £5!", Term::run) ==
        " wi|win|in | win|win | win | £0|£0!|0! | £0!|£0! | £0! |");
  CHECK(terms_in(" \t\u200b", Term::run).empty());
}

TEST_CASE("texts in any script are cut alike in every build") {
  CHECK(terms_in("很好吃。iPhone15", Term::word) == "很|好|吃|。|iphone15|");
  CHECK(terms_in("很好吃", Term::pair) == "很 好|好 吃|");
  CHECK(terms_in("ｶﾞラス", Term::word) == "カ|\u3099|ラ|ス|");
  CHECK(terms_in("ดีมาก", Term::run).starts_with(" ดี|ดีม|"));
  CHECK(terms_in("ÉTÉ Straße ΟΔΟΣ Ｆｕｌｌ", Term::word) == "e\u0301te\u0301|strasse|οδοσ|full|");
  CHECK(terms_in("नमस्ते। مرحبا، 한글 😀👍", Term::word) ==
        "नमस्ते|।|مرحبا|،|\u1112\u1161\u11ab\u1100\u1173\u11af|😀|👍|");
  CHECK(terms_in("\ufeff\u13a0 \uab70 \u13f8", Term::word) == "\u13a0|\u13a0|\u13f0|");
}

TEST_CASE("a text's terms weigh as in scikit-learn's TfidfVectorizer with binary counts") {
  const std::array<CountedText, 3> texts{{{"red red fox", 1}, {"red hen", 2}, {"old fox", 1}}};
  const Vocabulary known =
      Vocabulary::fit(texts, {.min_count = 2, .max_terms = 9, .has_runs = false});
  CHECK(known.terms(Term::word) == std::vector<std::string>{"red", "fox", "hen"});
  CHECK(known.terms(Term::pair) == std::vector<std::string>{"red hen"});
  // 1 + ln(5 / 4) and 1 + ln(5 / 3).
  CHECK(known.weights() == std::vector{1.22, 1.51, 1.51, 1.51});

  const BagList bags = known.encode(std::array<std::string_view, 2>{"FOX, red fox", "old"});
  REQUIRE(bags[0].size() == 2);
  CHECK(bags[0][0].index == 1);
  CHECK(bags[0][0].value == doctest::Approx(1.51 / std::hypot(1.22, 1.51)));
  CHECK(bags[0][1].index == 0);
  CHECK(bags[1].empty());
  CHECK(Vocabulary::fit(texts, {.min_count = 1, .max_terms = 1, .has_runs = false}).size() == 1);
}

TEST_CASE("sentences are used as text where the target goes with their words") {
  const auto telling = [](int row) { return made_up_sentence(row, true); };
  CHECK(is_text_entry(entry_for("said", telling)));
  CHECK(is_text_entry(entry_for("subject", telling)));
  CHECK(is_text_entry(
      entry_for("said", [&](int row) { return row % 5 < 3 ? "none" : telling(row); })));
  CHECK(is_text_entry(entry_for("评论", [](int row) {
    std::string text = row % 2 == 1 ? "好" : "差";
    for (int at = 0; at < 9; ++at)
      append_utf8(text, 0x4e00 + static_cast<int>(40 * noise(row, at + 1)));
    return text;
  })));
  const auto idle = [](int row) { return made_up_sentence(row, false); };
  CHECK(entry_for("said", idle) == "ignore");
  CHECK(is_text_entry(entry_for("said", idle, R"({"target": "y", "columns": {"said": "text"}})")));
  CHECK(entry_for("said", telling, R"({"target": "y", "columns": {"said": "ignore"}})") ==
        "ignore");
}

TEST_CASE("names and ids are no text, even where they tell the target") {
  const auto name = [](int row) {
    return join(
        {row % 2 == 1 ? "Mrs" : "Mr", " A", made_up_word(row, 0), " Z", made_up_word(row, 1)});
  };
  CHECK(entry_for("who", name) == "ignore");
  CHECK(entry_for("Full name", [&](int row) { return folded(name(row)); }) == "ignore");
  CHECK(entry_for("tag1", [](int row) { return join({"k", row % 2, "-", row}); }) == "ignore");
  CHECK(is_text_entry(entry_for("job_title", name)));
}

TEST_CASE("stated layers take a text only when asked, or when there is nothing else") {
  const auto telling = [](int row) { return made_up_sentence(row, true); };
  CHECK(entry_for("said", telling, R"({"target": "y", "layers": []})") == "ignore");
  CHECK(is_text_entry(
      entry_for("said", telling, R"({"target": "y", "layers": [], "embedColumns": true})")));
  CHECK(refusal([&] {
          entry_for(
              "said", telling,
              R"({"target": "y", "columns": {"said": "text"}, "optimizer": {"type": "mutation"}})");
        }) == doctest::Contains("optimizer: mutation cannot train"));
  CHECK(is_text_entry(
      entry_for("said", telling, R"({"target": "y", "layers": [], "columns": {"x": "ignore"}})")));
}

TEST_CASE("a row's text is read alike whatever rows come with it, and from a stored encoder") {
  const Fitted fitted(
      csv_of("said,y", 200,
             [](int row) { return join({made_up_sentence(row, true), " 1.50,", row % 2}); }),
      R"({"target": "y"})");
  const Encoder stored = Encoder::from_json(fitted.encoder.to_json());
  CHECK(stored.to_json() == fitted.encoder.to_json());
  const auto first_row = [](const Encoder& encoder, std::string_view rows) {
    const Encoded encoded = encoder.encode(read_table(rows));
    std::vector<double> numbers{encoded.values[0]};
    for (const auto [index, value] : encoded.bags[0][0]) numbers.push_back(index + 1.0 * value);
    return numbers;
  };
  for (const std::string cell : {"good.", "1.50"}) {
    const std::vector<double> alone = first_row(fitted.encoder, "said,x\n" + cell + ",1\n");
    CHECK(alone.size() > 2);
    CHECK(alone == first_row(stored, "said,x\n" + cell + ",1\ngood,2\ngood,3\n1.5,4\n"));
  }
}

TEST_CASE("a stored vocabulary that does not add up is refused") {
  const Fitted fitted("said,y\na b,1\na c,0\nb c,1\n",
                      R"({"target": "y", "columns": {"said": "text"}})");
  for (const char* damage :
       {R"({"weights": [1]})", R"({"words": ["a", "a", "b"]})", R"({"width": 1e6})",
        R"({"dropout": 1})", R"({"cells": "number"})", R"({"runs": 3})"}) {
    Json stored = fitted.encoder.to_json();
    stored["columns"][0].update(Json::parse(damage));
    CHECK(refusal([&] { Encoder::from_json(stored); }) == doctest::Contains("bad-model"));
  }
}

TEST_CASE("an encoder and its notes hold no word or category of only a few rows") {
  for (const int rows : {45, 400}) {
    const int few = rows < 100 ? 1 : 4;
    const Dataset data = read_table(csv_of("said,town,pair,y", rows, [&](int row) {
      return join({made_up_sentence(row, true), row < few ? " Quixote," : ",",
                   row >= few     ? join({"t", row % 3})
                   : row % 2 == 0 ? "Xanadu"
                                  : "XANADU",
                   ",", rows < 100 ? "a" : join({"p", row / 4 % 50 + 50 * (row / 200)}), ",",
                   row % 2});
    }));
    const Problem problem(data, {{"target", "y"}, {"columns", {{"said", "text"}}}});
    const Encoder encoder = problem.fit(problem.rows());
    const std::string all =
        folded(Json{encoder.to_json(), problem.notes(), encoder.notes()}.dump());
    CHECK(all.find("\"good\"") != std::string::npos);
    CHECK(all.find("\"t1\"") != std::string::npos);
    for (const char* secret : {"qui", "xanadu", "\"p1"})
      CHECK(all.find(secret) == std::string::npos);
  }
}

TEST_CASE("a small table keeps its categories") {
  const Fitted tiny("colour,y\nred,1\ngreen,2\nblue,3\n", R"({"target": "y"})");
  CHECK(tiny.input_names().size() == 3);
  const Fitted small(
      csv_of("team,y", 45,
             [](int row) { return join({"t", row % 15, ",", row % 15 * 7 % 11 + 0.5}); }),
      R"({"target": "y", "split": {"test": 0, "validation": 0}})");
  CHECK(small.input_names().size() == 15);
}

TEST_CASE("many categories that the target tells apart are embedded, unless layers are stated") {
  const std::string text = csv_of("shop,y", 4000, [](int row) {
    const int shop = static_cast<int>(500 * noise(row));
    return join({"shop ", shop, ",", noise(shop, 1) + 0.1 * noise(row, 2)});
  });
  const Fitted fitted(text, R"({"target": "y"})");
  CHECK(fitted.input_names() == Json{"shop other"});
  const Encoder stored = Encoder::from_json(fitted.encoder.to_json());
  const Json categories = stored.signature()["columns"][0]["categories"];
  REQUIRE(stored.inputs().bags.at(0).choices == categories.size());
  const Encoded encoded = stored.encode(
      read_table("shop,x\n" + categories[7].get<std::string>() + ",1\nelsewhere,2\n"));
  CHECK(encoded.values == std::vector<float>{0, 1});
  CHECK(encoded.bags[0][0].front().index == 7);
  CHECK(encoded.bags[0][1].empty());
  CHECK(Fitted(text, R"({"target": "y", "layers": []})").input_names().size() > 290);
}

}  // namespace
}  // namespace netling::data_test
