#include <cstdlib>
#include <fstream>
#include <sstream>

#include "data/data_helpers.h"
#include "data/problem/association.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

/// 100 rows of two inputs and the target `y`.
std::string with_target(const std::function<std::string(int)>& target) {
  return csv_of("a,b,y", 100,
                [&](int row) { return join({noise(row), ",", noise(row, 1), ",", target(row)}); });
}

}  // namespace

TEST_CASE("the task follows from the target") {
  const auto task = [](const std::function<std::string(int)>& target) {
    return Fitted(with_target(target), R"({"target":"y"})").encoder.task();
  };
  CHECK(task([](int row) { return row % 3 == 0 ? "a" : "b"; }) == Task::classification);
  CHECK(task([](int row) { return join({row % 10, ".0"}); }) == Task::classification);
  CHECK(task([](int row) { return join({row % 30}); }) == Task::regression);
  CHECK(task([](int row) { return join({row % 3, ".5"}); }) == Task::regression);
  CHECK(Fitted("x,y\n1,2\n2,4\n3,6\n", R"({"target":"y"})").encoder.task() == Task::regression);
}

TEST_CASE("the positive class is the true-like one, otherwise the rarer, and comes second") {
  const auto labels = [](const char* rare, const char* common,
                         const char* recipe = R"({"target":"y"})") {
    return Fitted(with_target([&](int row) { return row % 5 == 0 ? rare : common; }), recipe)
        .encoder.labels();
  };
  using Labels = std::vector<std::string>;
  CHECK(labels("0", "1") == Labels{"0", "1"});
  CHECK(labels("No", "YES") == Labels{"No", "YES"});
  CHECK(labels("fraud", "genuine") == Labels{"genuine", "fraud"});
  CHECK(labels("0", "1", R"({"target":"y","positive":0})") == Labels{"1", "0"});
  CHECK(labels("a", "A", R"({"target":"y","matchCase":true})") == Labels{"A", "a"});
}

TEST_CASE("the ways of saying yes and no are two classes, and other letters stay apart") {
  const auto fit = [](const std::vector<const char*>& cells) {
    return Fitted(with_target([&](int row) { return cells[row % cells.size()]; }),
                  R"({"target":"y"})");
  };
  const auto classes = [](const Fitted& model, const Fitted& rows) {
    return model.encoder.encode_with_answers(rows.data).classes;
  };
  const Fitted clean = fit({"Yes", "No"});
  for (const Fitted& typed :
       {fit({"Yes", "No", "Y", "n", "yes", "FALSE", "1", "0"}), fit({"Y", "0", "1", "N"}),
        fit({"1", "0", "1", "0", "1", "0", "1", "0", "1", "0", "sí", "0"})}) {
    CHECK(classes(typed, typed) == classes(clean, clean));
    CHECK(classes(clean, typed) == classes(clean, clean));
  }
  CHECK(fit({"y", "t", "n"}).encoder.labels().size() == 3);
  const Fitted unsure = fit({"Yes", "Y", "Maybe"});
  CHECK(said(unsure.problem.notes()) == Contains(R"(separate classes: "Y", "Yes")"));
  CHECK(classes(unsure, fit({"Yes", "Y", "No"}))[1] == classes(unsure, unsure)[1]);
}

TEST_CASE("rows without a target are counted and left out") {
  const Fitted fitted(with_target([](int row) { return row % 10 == 3 ? "NA" : join({row % 2}); }),
                      R"({"target":"y"})");
  CHECK(fitted.problem.rows().size() == 90);
  CHECK(said(fitted.problem.notes()) == Contains("10 rows without a target, the first at line 5"));
  CHECK(said(fitted.problem.notes()) == Contains("count as missing: \"NA\""));
  CHECK(fitted.encoder.encode_with_answers(fitted.data).answered == fitted.problem.rows());
}

TEST_CASE("a column that gives the target away is pointed out, and an honest one is not") {
  const auto notes = [](const std::function<std::string(int)>& cells) {
    const std::string text =
        csv_of("a,b,y", 300, [&](int row) { return join({noise(row, 2), ",", cells(row)}); });
    return said(Fitted(text, R"({"target":"y"})").problem.notes());
  };
  const Contains leak("almost exactly from \"b\" alone");
  CHECK(notes([](int row) { return row < 100 ? "alive,1" : "dead,0"; }) == leak);
  CHECK(notes([](int row) { return join({noise(row), ",", noise(row) > 0.7 ? 1 : 0}); }) == leak);
  CHECK(notes([](int row) { return row % 4 == 0 ? join({noise(row), ",1"}) : ",0"; }) == leak);
  CHECK(notes([](int row) { return join({noise(row), ",", 1.19 * noise(row)}); }) == leak);
  CHECK(notes([](int row) { return join({noise(row), ",", noise(row) + noise(row, 1) / 3}); }) ==
        "");
  CHECK(notes([](int row) { return join({row % 2 == 0 ? "u," : "v,", row / 150}); }) == "");
}

TEST_CASE("an association is SciPy's analysis of variance of the ranks") {
  const std::vector<double> keys{0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2};
  const std::vector<double> outcomes{3, 1, 4, 1.5, 5, 9, 2, 6, 5.5, 3.5, 8, 9.7, 7, 9.3, 10};
  std::vector<Row> rows(keys.size());
  std::iota(rows.begin(), rows.end(), Row{0});
  const Association found = associate({.numbers = keys}, {.numbers = outcomes}, rows);
  CHECK(found.share == doctest::Approx(0.615));
  // norm.isf(f_oneway(…).pvalue), which Paulson's formula meets to about 1%.
  CHECK(found.z == doctest::Approx(3.0135).epsilon(0.015));
}

TEST_CASE("a fold judges its inputs by its own training rows") {
  // Far values go with the target in one fold's test rows alone.
  const auto table = [](std::span<const Row> far) {
    return read_table(csv_of("x,y", 600, [&](int row) {
      const bool is_far = std::ranges::count(far, row) > 0;
      return join({is_far ? 500 : noise(row), ",", is_far ? 1.5 : noise(row, 1)});
    }));
  };
  const Json recipe{{"target", "y"}};
  const std::vector<Row> tested = Problem(table({}), recipe, Fold{0, 3}).split().test;
  const Dataset data = table(std::span(tested).first(7));
  CHECK(Problem(data, recipe, Fold{0, 3}).settings()["columns"]["x"]["clip"] == true);
  CHECK(Problem(data, recipe, Fold{1, 3}).settings()["columns"]["x"]["clip"].is_array());
}

TEST_CASE("resolved settings give the same problem again") {
  const std::string text = csv_of("id,when,kind,flag,size,y", 200, [](int row) {
    return join({row % 50, ",", 2018 + row % 4, "-0", 1 + row % 9, "-1", row % 10, ",k", row % 7,
                 ",", row % 3 == 0 ? "yes," : "no,", row % 9 == 0 ? "" : join({noise(row)}), ",",
                 noise(row, 1)});
  });
  const Fitted first(text, R"({"target":"Y","derived":["squares","sines"],"seed":4})");
  Json recipe = first.problem.settings();
  CHECK(recipe["split"] ==
        Json::parse(R"({"validation":0.15,"test":0.2,"group":"id","time":false})"));
  recipe["seed"] = 4;
  const Fitted second(text, recipe.dump());
  CHECK(second.problem.settings() == first.problem.settings());
  CHECK(second.problem.split().test == first.problem.split().test);
  CHECK(second.encoder.to_json() == first.encoder.to_json());
}

TEST_CASE("settings that cannot work are refused with their place") {
  const std::string text = csv_of(
      "size,city,y", 30, [](int row) { return join({noise(row), ",c", row % 3, ",", row % 2}); });
  const auto why = [&](const std::string& settings) {
    return refusal([&] { Fitted(text, R"({"target":"y",)" + settings + "}"); });
  };
  CHECK(refusal([&] { Fitted(text, "{}"); }) == Contains("target: is missing"));
  CHECK(refusal([&] { Fitted(text, R"({"target":"sise"})"); }) ==
        "unknown-column: target: the data has no column \"sise\". Did you mean \"size\"?");
  CHECK(refusal([&] { Fitted(text, R"({"target":"city","task":"regression"})"); }) ==
        Contains("needs numbers"));
  CHECK(why(R"("columns":{"citty":"ignore"})") == Contains("Did you mean \"city\"?"));
  CHECK(why(R"("columns":{"city":"onehot"})") == Contains("Did you mean \"oneHot\"?"));
  CHECK(why(R"("columns":{"city":{"base":"c9"}})") == Contains("columns.city.base"));
  CHECK(why(R"("columns":{"city":"binary"})") == Contains("has 3"));
  CHECK(why(R"("columns":{"city":"raw"})") == Contains("none of its cells is a number"));
  CHECK(why(R"("columns":{"city":{"clip":true}})") == Contains("columns.city.clip"));
  CHECK(why(R"("columns":{"y":"raw"})") == Contains("cannot be an input"));
  CHECK(why(R"("columns":{"city":"ignore","size":"ignore"})") ==
        Contains("no column to learn from"));
  CHECK(why(R"("derived":[{"type":"square","of":["city"]}])") == Contains("not read as numbers"));
  CHECK(why(R"("derived":[{"type":"square","of":["y"]}])") == Contains("derived[0].of"));
  CHECK(why(R"("positive":"2")") == Contains("no class \"2\""));
  CHECK(why(R"("split":{"validation":0.5,"test":0.5})") == Contains("no rows for training"));
  CHECK(why(R"("columns":{"size":{"clip":[2,1]}})") == Contains("size.clip: give the lower end"));
  CHECK(why(R"("split":{"group":{"columns":["city"],"within":1}})") == Contains("holds words"));
  CHECK(why(R"("split":{"group":{"columns":["y"]}})") == Contains("is the target"));
  CHECK(why(R"("split":{"time":"city"})") == Contains("split.time"));
}

TEST_CASE("degenerate data gets a clear refusal") {
  const auto why = [](const std::string& text) {
    return refusal([&] { Fitted(text, R"({"target":"y"})"); });
  };
  CHECK(why("x,y\n1,0\n") == Contains("same target"));
  CHECK(why("x,y\n1,a\n2,A\n") == Contains("same target"));
  CHECK(why("x,y\n1,0.5\n2,0.5\n") == Contains("same target"));
  CHECK(why("x,y\n1,\n2,NA\n") == Contains("is missing"));
  CHECK(why("x,y\n,0\nNA,1\n") == Contains("\"x\" (every cell is missing)"));
  CHECK(why("y\n0\n1\n") == Contains("no column to learn from"));
  CHECK(why(with_target([](int row) { return join({"name ", row}); })) == Contains("names or ids"));
}

TEST_CASE("the real tables lose the columns that a careful person would drop" *
          doctest::skip(std::getenv("NETLING_REFERENCE_DATA") == nullptr)) {
  const auto left_out = [](const char* name, const char* target) {
    std::ostringstream text;
    text << std::ifstream(join({std::getenv("NETLING_REFERENCE_DATA"), "/", name})).rdbuf();
    const Problem problem(read_table(text.str()), Json{{"target", target}});
    CHECK_FALSE(said(problem.notes()) == Contains("leak"));
    std::string names;
    for (const auto& [column, entry] : problem.settings()["columns"].items()) {
      if (entry == "ignore") names += column + " ";
    }
    return names;
  };
  CHECK(left_out("Churn_Modelling.csv", "Exited") == "RowNumber CustomerId Surname ");
  CHECK(left_out("titanic.csv", "Survived") == "PassengerId Name Ticket Cabin ");
  CHECK(left_out("auto-mpg.csv", "mpg") == "name ");
  CHECK(left_out("penguins.csv", "species").empty());
  CHECK(left_out("iris.csv", "species").empty());
  CHECK(left_out("winequality-red.csv", "quality").empty());
}

}  // namespace netling::data_test
