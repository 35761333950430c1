// A model reads new data as it read its training data.

#include <array>

#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

using doctest::Contains;
using Texts = std::vector<std::string>;

/// An encoder as a model file gives it back, fitted on a column `a` of these cells.
Encoder trained_on(const Texts& cells, const char* entry = R"("raw")", ReadOptions options = {}) {
  const auto count = static_cast<int>(cells.size());
  options.header = true;
  const Dataset data = read_table(
      csv_of("a,y", count, [&](int row) { return join({"\"", cells[row], "\",", row % 2}); }),
      options);
  const Problem problem(data, Json::parse(join({R"({"target":"y","split":{"test":0,"validation":0},
    "columns":{"a":)",
                                                entry, "}}"})));
  return Encoder::from_json(problem.fit(problem.split().train).to_json());
}

Encoded encode_cells(const Encoder& encoder, const Json& cells, const ReadOptions& options = {}) {
  Json rows = Json::array();
  for (const Json& cell : cells) rows.push_back(Json::object({{"a", cell}}));
  return encoder.encode(read_table(rows.dump(), options));
}

float first_input(const Encoder& encoder, const Json& cell) {
  return encode_cells(encoder, Json::array({cell})).values[0];
}

doctest::String refusal_of(const Encoder& encoder, const Json& cells) {
  return refusal([&] { encode_cells(encoder, cells); });
}

/// The same as a model file of version 1 holds it.
Encoder as_version_1(const Encoder& encoder, const Texts& categories = {}) {
  Json json = encoder.to_json();
  Json& column = json["columns"][0];
  for (const char* key : {"cells", "sign", "firstYear"}) column.erase(key);
  if (!categories.empty()) column["categories"] = categories;
  return Encoder::from_json(json);
}

/// A training column, and cells that it reads without their proving any other convention.
struct ColumnKind {
  Texts trained;
  const char* entry;
  Texts scored;
};

const std::vector<ColumnKind>& column_kinds() {
  constexpr const char* raw = R"("raw")";
  constexpr const char* one_hot = R"("oneHot")";
  static const std::vector<ColumnKind> kinds{
      {{"25/03/2021", "01/02/2022", ""},
       raw,
       {"03/11/2022", "2022-01-05", "13/01/22", "1.2.2020", "soon"}},
      {{"03.25.2021", "01.02.2022", ""}, raw, {"03.11.2022", "01/13/2022", "20220105", "4/5/61"}},
      {{"25/03/55", "25/03/95", ""}, raw, {"01/02/30", "01/02/24", "01/02/68", "01/02/69"}},
      {{"1.200,5", "3,25", ""},
       raw,
       {"1.200", "1,200", "7", "0,5", "007", "1,3", "20200131", "few"}},
      {{"1,200.5", "3.25", ""}, raw, {"1.200", "1,200", "1.10", "1.1", "<0.5", ">30", "2 p", "0"}},
      {{"$5", "$(7)", "$9 CR", "$2", ""}, raw, {"$1,200", "$ -", "3", "4 USD", "$2 CR", "$2 DR"}},
      {{"20%", "5%", ""}, raw, {"20", "0.2", "7%", "1.250%", "-"}},
      {{"1 kg", "3 kg", ""}, raw, {"2 kg", "4", "5kg", "1,250 kg", "heavy"}},
      {{"58:12", "1:04:35", ""}, raw, {"12:30", "3:05", "14:00:00", "1h 5m", "90", "45 min"}},
      {{"9:30", "17:45", ""}, raw, {"12:30", "1:04:35", "58:12", "1:15 pm", "7"}},
      {{"0117", "117", "1.10", "1.1"},
       one_hot,
       {"0117", "117", "117.0", "1.1", "1.10", "$117", "00117"}},
      {{"NA", "EU", "AS"}, one_hot, {"NA", "EU", "eu", "?", "ZA", "5"}},
      {{"red", "green", "NA"}, one_hot, {"NA", "EU", "AS", "RED", "Red."}},
      {{"yes", "Y", ""}, one_hot, {"yes", "T", "1", "no", "0", "perhaps"}},
      {{"Y", "yes", "1", "no", "maybe"}, one_hot, {"Y", "yes", "1", "no", "N", "TRUE"}},
      {{"25/03/2021", "01/02/2021"}, one_hot, {"01/02/2021", "02/01/2021", "2021-03-25", "x"}},
      {{"1.000", "1", "2,5"}, one_hot, {"1.000", "1", "1000", "2,5", "x"}},
  };
  return kinds;
}

}  // namespace

TEST_CASE("a row's inputs depend on no other row and on no unused column") {
  static constexpr std::array unused{"12/31/2022", "31/12/2022", "0,5", "0.5",
                                     "NA",         "1:04:35",    "word"};
  Random random(12);
  for (const ColumnKind& kind : column_kinds()) {
    const Encoder encoder = trained_on(kind.trained, kind.entry);
    const auto width = encoder.shape().size();
    for (int round = 0; round < 25; ++round) {
      const char separator = ",;\t"[random.below(3)];
      const char* other = unused[random.below(unused.size())];
      Texts cells(1 + random.below(6));
      std::string text = std::string("other") + separator + "a\n";
      for (std::string& cell : cells) {
        cell = kind.scored[random.below(kind.scored.size())];
        text += join({"\"", other, "\""}) + separator + join({"\"", cell, "\"\n"});
      }
      CAPTURE(text);
      const std::vector<float> together =
          encoder.encode(read_table(text, {.separator = separator, .header = true})).values;
      std::vector<float> alone;
      for (const std::string& cell : cells) {
        const std::vector<float> inputs = encode_cells(encoder, Json::array({cell})).values;
        alone.insert(alone.end(), inputs.begin(), inputs.begin() + width);
      }
      CHECK(together == alone);
    }
  }
}

TEST_CASE("only a column's own cells or an option give it another convention") {
  // Python: (date(2022, 11, 3) - date(1970, 1, 1)).days, and the same for 11 March.
  constexpr float november = 19299;
  constexpr float march = 19062;
  const Encoder days = trained_on({"25/03/2022", "01/02/2022"});
  CHECK(days.encode(read_table("a,b\n03/11/2022,12/31/2022\n")).values[0] == november);
  CHECK(encode_cells(days, {"03/11/2022", "12/31/2022"}).values[0] == march);
  CHECK(encode_cells(days, {"03/11/2022"}, {.date_order = DateOrder::mdy}).values[0] == march);
  CHECK(encode_cells(days, {november, "2022-03-11"}).values == std::vector{november, march});
  CHECK(refusal_of(trained_on({"2022-03-25", "2022-02-01"}), {"03/11/2022"}) ==
        Contains("ambiguous-data"));
  CHECK(refusal_of(trained_on({"2022-03-25", "2022-02-01", ""}), {"44868"}) ==
        Contains("must hold dates"));

  const Encoded thousands = trained_on({"1.5", "2"}).encode(read_table("a;b\n1,234;0,5\n"));
  CHECK(thousands.values[0] == 1234);
  CHECK(said(thousands.notes) == Contains("as in the training file"));
  CHECK_FALSE(said(thousands.notes) == Contains("1.234"));
}

TEST_CASE("the century and the meaning of two fields are the training file's") {
  // Python: (date(1955, 3, 25) - date(1970, 1, 1)).days
  CHECK(first_input(trained_on({"25/03/1940", "25/03/1995"}), "25/03/55") == -5396);
  CHECK(first_input(trained_on({"58:12", "1:04:35"}), "12:30") == 750);
  CHECK(first_input(trained_on({"8:15", "14:04:35"}), "12:30") == 12.5);
  CHECK(encode_cells(trained_on({"58:12", "35:00"}), {"1:04:30", "42:15:00", "20:30"}).values ==
        std::vector{64.5F, 42.25F, 20.5F});
}

TEST_CASE("a model keeps its column's sign") {
  const Encoder dollars = trained_on({"$5", "$900"});
  CHECK(encode_cells(dollars, {"$7", "7", "7 USD"}).values == std::vector<float>{7, 7, 7});
  CHECK(refusal_of(dollars, {"$7", "¥7", "$8"}) ==
        Contains(R"("¥7" (row 2) with the unit "¥", but had "$")"));

  const Encoder percent = trained_on({"5%", "30%"});
  CHECK(first_input(percent, 20) == 20);
  CHECK(encode_cells(percent, {20, 7}).notes.empty());
  CHECK(said(encode_cells(percent, {"20%", "0.2"}).notes) == Contains("0.2% and not 20%"));

  CHECK(refusal_of(trained_on({"0.05", "0.3"}), {"20%"}) == Contains("had none"));
  const Encoder plain = trained_on({"5", "900"});
  CHECK(said(encode_cells(plain, {"$7"}).notes) == Contains(R"(the sign "$", but had none)"));
  CHECK(refusal_of(plain, {"$7", "€7"}) == Contains("had none"));

  const Encoder with_stray = trained_on({"$5", "$6", "€7", "$9"});
  CHECK(encode_cells(with_stray, {"$1", "€100", "$2"}).values == std::vector<float>{1, 6, 2});
  CHECK(refusal_of(with_stray, {"€100", "€200"}) == Contains(R"(had "$")"));
}

TEST_CASE("a model keeps its missing marks") {
  const ReadOptions options{.missing = Texts{"-999"}};
  const Encoder numbers = trained_on({"1", "2", "3", "-999"}, R"("raw")", options);
  CHECK(encode_cells(numbers, {-999, 7}).values == std::vector<float>{2, 7});
  CHECK(encode_cells(numbers, {-999, 7}, {.missing = Texts{"7"}}).values ==
        std::vector<float>{-999, 2});

  const Fitted regions("x,y\n1,NA\n2,EU\n3,AS\n4,NA\n", R"({"target":"y"})");
  CHECK(regions.encoder.labels() == Texts{"AS", "EU", "NA"});
  const Encoder stored = Encoder::from_json(regions.encoder.to_json());
  CHECK(stored.encode_with_answers(read_table("x,y\n1,NA\n2,NA\n")).classes ==
        std::vector<std::int32_t>{2, 2});
}

TEST_CASE("a model of version 1 reads as it did") {
  const Encoder numbers = as_version_1(trained_on({"$1", "$2", "$3", ""}));
  CHECK(encode_cells(numbers, {"¥7", "7%", "<0.5"}).values == std::vector<float>{7, 7, 2});
  CHECK(encode_cells(numbers, {"25:30:00", "1:15:00"}).values == std::vector{25.5F, 1.25F});

  const Encoder three = trained_on({"a", "b", "c"}, R"("oneHot")");
  const Encoder words = as_version_1(three, {"117", "Masse", "Maße"});
  CHECK(encode_cells(words, {"0117", "Masse", "Maße", "MASSE", "maße"}).values ==
        std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1});
  CHECK_FALSE(words.to_json()["columns"][0].contains("cells"));
}

}  // namespace netling::data_test
