#include "data/data_helpers.h"
#include "data/predictions_csv.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

/// Trained on a German file: decimal commas, and the day first.
Fitted german_model() {
  return {
      "price;day;zip;doors;y\n1.200,5;13/01/2020;01234;2;ja\n3,25;14/02/2020;01234;4;nein\n"
      "70;15/03/2020;99999;5more;ja\n8;16/03/2020;99999;van;nein\n",
      R"({"target":"y"})"};
}

}  // namespace

TEST_CASE("another file is matched by name and read by its own conventions") {
  const Fitted model = german_model();
  const std::vector<float> expected =
      model.encode("price;day;zip;doors\n1.200,5;13/01/2020;01234;4\n");
  CHECK(model.encode("extra,DOORS,zip,day,price\nx,4.0,1234,01/13/2020,\"1,200.50\"\n") ==
        expected);
  CHECK(model.encode(
            R"([{"price":1200.5,"day":"2020-01-13T00:00:00.000Z","zip":"01234","doors":4}])") ==
        expected);
  CHECK(
      refusal([&] { (void)model.encode("price,doors\n1,2\n"); }) ==
      Contains("unknown-column: The data lacks 2 columns that the model reads: \"day\", \"zip\""));
  CHECK(refusal([&] {
          (void)model.encode(R"([{"price":"cheap","day":null,"zip":1,"doors":4}])");
        }) == Contains("\"price\" must hold numbers"));
}

TEST_CASE("names match loosely, but one column never stands in for two") {
  const Fitted model("body_mass,t,T,y\n1,2,3,0\n4,5,6,1\n", R"({"target":"y"})");
  CHECK(model.encode("T,t,Body Mass\n6,2,1\n") == std::vector<float>{-1, -1, 1});
  CHECK(refusal([&] { (void)model.encode("t,body_mass\n2,1\n"); }) == Contains("reads: \"T\""));
}

TEST_CASE("where another file is ambiguous the training file decides, and says so") {
  const Fitted model = german_model();
  const Encoded typed = model.encoder.encode(
      read_table(R"([{"price":"1.200","day":"01/02/2020","zip":"99999","doors":"5MORE"}])"));
  CHECK(typed.values == model.encode("price,day,zip,doors\n1200,2020-02-01,99999,5more\n"));
  CHECK(said(typed.notes) == Contains("as in the training file: a decimal comma"));
  CHECK(said(typed.notes) == Contains("as in the training file: dmy"));
  CHECK_FALSE(
      said(model.encoder.encode(read_table("price,day,zip,doors\n\"1,234\",,1,2\n")).notes) ==
      Contains("as 1234"));
}

TEST_CASE("columns unlike the training rows are reported") {
  const auto table = [](const std::function<std::string(int)>& inputs) {
    return csv_of("a,b,c,y", 100, [&](int row) { return join({inputs(row), ",", row % 2}); });
  };
  const Fitted model(
      table([](int row) { return join({noise(row), ",", noise(row, 1), ",k", row % 3}); }),
      R"({"target":"y"})");
  const doctest::String notes =
      said(model.encoder
               .encode(read_table(table([](int row) {
                 return join({row < 30 ? "1.5," : "0.5,", row < 40 ? "," : "0.5,",
                              row < 50 ? "new" : "k1"});
               })))
               .notes);
  CHECK(notes == Contains("outside the training range, in \"a\" (30%)."));
  CHECK(notes == Contains("training rows, in \"b\" (40%)."));
  CHECK(notes == Contains("unseen or rare in training, in \"c\" (50%)."));
}

TEST_CASE("a test set's labels are matched to the training labels") {
  const Fitted model("x,y\n1,yes\n2,no\n", R"({"target":"y"})");
  const Encoded test =
      model.encoder.encode_with_answers(read_table("y,x\nYES,1\nmaybe,2\n,3\nNo,4\n"));
  CHECK(test.answered == std::vector<Row>{0, 3});
  CHECK(test.classes == std::vector<std::int32_t>{1, 0, 0, 0});
  CHECK(said(test.notes) == Contains("\"maybe\" (line 3)"));
  CHECK(refusal([&] { (void)model.encoder.encode_with_answers(read_table("x,y\n1,u\n2,v\n")); }) ==
        Contains("label that training never saw"));
  CHECK(refusal([&] { (void)model.encoder.encode_with_answers(read_table("x,z\n1,u\n")); }) ==
        Contains("The test set has no column \"y\""));
}

TEST_CASE("predictions follow the rows as they were written, and formulas stay text") {
  const Fitted model("x,y\n1,=yes\n2,no\n", R"({"target":"y"})");
  const Dataset data = read_table(
      "x;@note;prediction\n-1,50;=1+1;NA\n+2;\"a \"\"b\"\"\nc\";-\n-3;-2+cmd|x;\"a;=b\"\n");
  CHECK(predictions_csv(data, model.encoder, std::vector{0.25, 0.75, 1.0, 0.0, 0.5, 0.5},
                        std::vector<std::int32_t>{1, 0, 0}) ==
        "x,'@note,prediction,prediction_2,probability_=yes,probability_no\n"
        "\"-1,50\",'=1+1,NA,no,0.25,0.75\n"
        "+2,\"a \"\"b\"\"\nc\",-,'=yes,1,0\n"
        "-3,'-2+cmd|x,\"a;=b\",'=yes,0.5,0.5\n");

  for (const std::string cell : {"＝1+1", "＋A1", "－A1", "＠SUM(A1)", "﹦1", "−A1"}) {
    const std::string csv = predictions_csv(read_table("x,t\n1,\"" + cell + "\"\n"), model.encoder,
                                            std::vector{1.0, 0.0}, std::vector<std::int32_t>{1});
    CHECK(csv.ends_with("\n1,'" + cell + ",no,1,0\n"));
  }

  const Fitted several("x,p,q\n1,2,3\n2,3,4\n", R"({"target":["p","q"]})");
  CHECK(predictions_csv(read_table("x\n1\n"), several.encoder, std::vector{-1.5, 1e6}, {}) ==
        "x,prediction_p,prediction_q\n1,-1.5,1000000\n");
}

}  // namespace netling::data_test
