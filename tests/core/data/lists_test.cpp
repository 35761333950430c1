#include "data/data_helpers.h"
#include "data/predictions_csv.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

/// Rows as brain.js takes them: `output` is one number, `pair` two, and `kind` a one-hot row.
std::string listed_rows() {
  Json rows = Json::array();
  for (int row = 0; row < 30; ++row) {
    rows.push_back({{"input", {noise(row), noise(row, 1)}},
                    {"output", {row % 2}},
                    {"pair", {noise(row, 2), noise(row, 3)}},
                    {"kind", {int{row % 3 == 0}, int{row % 3 == 1}, int{row % 3 == 2}}}});
  }
  return rows.dump();
}

}  // namespace

TEST_CASE("a list of numbers is a column for each, however it is written") {
  const Json rows = Json::parse(R"([{"x[0]":0.5,"x[1]":-2,"y":1},{"x[0]":1000,"x[1]":null,"y":2},
                                    {"x[0]":null,"x[1]":null,"y":3},{"x[0]":4,"x[1]":5,"y":4}])");
  for (const char* text : {
           R"([{"x":[0.5,-2],"y":1},{"x":[1e3,null],"y":2},{"y":3},{"x":[["4"],[5]],"y":4}])",
           "x,y\n\"[0.5, -2]\",1\n\"[1000, None]\",2\n,3\n\"[np.float64(4.0), 5]\",4\n",
           "x,y\n[ 0.5 -2. ],1\n[1.e+03    nan],2\nNA,3\n\"[4\n 5]\",4\n",
           "x;y\n(0.5, -2);1\n{1000,NULL};2\n[];3\ntensor([4., 5.]);4\n",
       }) {
    CAPTURE(text);
    CHECK(rows_in(text) == rows);
  }
  const Dataset uneven = read_table("x;y\n[1, 2];(5)\n[3];(1,234.5)\n");
  CHECK(all_rows(uneven)[0] == Json::parse(R"({"x":"[1, 2]","y":-5})"));
  CHECK(said(uneven.notes()) == Contains("one length: \"x\" (line 3)"));
}

TEST_CASE("a list can be named as the target, or under columns") {
  const auto fit = [](const char* recipe) { return Fitted(listed_rows(), recipe).encoder; };
  const Encoder one = fit(R"({"target":"output","columns":{"pair":"ignore","kind":"ignore"}})");
  CHECK(one.task() == Task::classification);
  CHECK(one.columns() == std::vector<std::string>{"input[0]", "input[1]"});
  CHECK(fit(R"({"target":"pair"})").targets() == std::vector<std::string>{"pair[0]", "pair[1]"});
  CHECK(fit(R"({"target":"pair"})").columns().size() == 6);

  const Fitted classes(listed_rows(), R"({"target":"kind"})");
  CHECK(classes.encoder.labels() == std::vector<std::string>{"0", "1", "2"});
  CHECK(classes.encoder.columns().size() == 5);
  CHECK(Problem(classes.data, classes.problem.settings()).settings() == classes.problem.settings());
  CHECK(fit(R"({"target":"kind","task":"regression"})").targets().size() == 3);
}

TEST_CASE("a model reads lists of its training length, and gives them back as they were written") {
  const Fitted fitted(listed_rows(),
                      R"({"target":"output","columns":{"pair":"ignore","kind":"ignore"}})");
  const Encoder stored = Encoder::from_json(fitted.encoder.to_json());
  const auto read = [&](const char* text) {
    return read_table(text, {.model_columns = stored.columns()});
  };
  const auto inputs = [&](const char* text) { return stored.encode(read(text)).values; };
  const std::vector<float> expected = inputs("input[0],input[1]\n0.25,1\n");
  CHECK(inputs(R"([{"input":[0.25,1]}])") == expected);
  CHECK(inputs("input\n[0.25 1.  ]\n") == expected);
  CHECK(inputs(R"([{"input":null}])") == inputs(R"([{"input":[null,null]}])"));
  CHECK(refusal([&] { inputs(R"([{"input":[1,2,3]}])"); }) == Contains("3 numbers, but had 2"));
  CHECK(refusal([&] { inputs(R"([{"input":[1]}])"); }) == Contains("1 number, but had 2"));
  CHECK(refusal([&] { inputs("input,z\n[1 2],1\n[1],2\n"); }) == Contains("line 3 has \"[1]\""));
  CHECK(
      predictions_csv(read("input,z\n[1 2],[3 4]\n"), stored, std::vector{0.5, 0.5}, std::vector{0})
          .find("\n[1 2],[3 4],0,") != std::string::npos);
}

}  // namespace netling::data_test
