#include <algorithm>
#include <set>

#include "data/data_helpers.h"

namespace netling::data_test {
namespace {

using doctest::Contains;

/// 400 rows: 40 customers, 100 days in shuffled order, and class 1 in the first tenth.
Problem visits(const std::string& split, const char* customer = "customer", int seed = 1) {
  const std::string text = csv_of(join({customer, ",day,x,y"}), 400, [](int row) {
    return join({row % 40, ",", row * 37 % 100, ",", noise(row), ",", row < 40 ? 1 : 0});
  });
  return {read_table(text), {{"target", "y"}, {"seed", seed}, {"split", Json::parse(split)}}};
}

std::set<Row> keys_of(const std::vector<Row>& rows, Row (*key)(Row)) {
  std::set<Row> keys;
  for (const Row row : rows) keys.insert(key(row));
  return keys;
}

Row customer_of(Row row) { return row % 40; }
Row day_of(Row row) { return row * 37 % 100; }

std::ptrdiff_t positives(const std::vector<Row>& rows) {
  return std::ranges::count_if(rows, [](Row row) { return row < 40; });
}

std::vector<Row> all_of(const Split& split) {
  std::vector<Row> rows;
  for (const auto* part : {&split.train, &split.validation, &split.test}) {
    rows.insert(rows.end(), part->begin(), part->end());
  }
  std::ranges::sort(rows);
  return rows;
}

/// Checks that no key is in two parts.
void check_apart(const Split& split, Row (*key)(Row)) {
  CHECK(keys_of(split.train, key).size() + keys_of(split.validation, key).size() +
            keys_of(split.test, key).size() ==
        keys_of(all_of(split), key).size());
}

void check_in_time_order(const Split& split) {
  CHECK(*keys_of(split.train, day_of).rbegin() < *keys_of(split.validation, day_of).begin());
  CHECK(*keys_of(split.validation, day_of).rbegin() < *keys_of(split.test, day_of).begin());
}

}  // namespace

TEST_CASE("a split is seeded, stratified, and uses each row once") {
  const Problem problem = visits("{}", "size");
  const Split& split = problem.split();
  CHECK(split.test.size() == 80);
  CHECK(split.validation.size() == 60);
  CHECK(positives(split.test) == 8);
  CHECK(positives(split.validation) == 6);
  CHECK(all_of(split) == problem.rows());
  CHECK(visits("{}", "size").split().test == split.test);
  CHECK(visits("{}", "size", 2).split().test != split.test);
  CHECK(visits(R"({"validation":0})", "size").split().test == split.test);
}

TEST_CASE("split.seed decides the split and the folds in place of the seed") {
  const Problem stated = visits(R"({"seed":1})", "size", 2);
  CHECK(stated.split().test == visits("{}", "size", 1).split().test);
  CHECK(stated.folds(3)[1].test == visits("{}", "size", 1).folds(3)[1].test);
  CHECK(stated.settings()["split"]["seed"] == 1);
  CHECK_FALSE(visits("{}", "size").settings()["split"].contains("seed"));
}

TEST_CASE("folds are stratified, test each row once, and validate on their own training rows") {
  const Problem problem = visits("{}", "size");
  Split tested;
  for (const Split& fold : problem.folds(5)) {
    CHECK(fold.test.size() == 80);
    CHECK(positives(fold.test) == 8);
    CHECK(fold.validation.size() == 48);
    CHECK(all_of(fold) == problem.rows());
    tested.test.insert(tested.test.end(), fold.test.begin(), fold.test.end());
  }
  CHECK(all_of(tested) == problem.rows());
  CHECK(refusal([&] { (void)problem.folds(401); }) == Contains("too many for 400 rows"));
}

TEST_CASE("the rows of a repeating id stay on one side") {
  for (const Problem& problem : {visits("{}"), visits(R"({"group":"size"})", "size")}) {
    CHECK(problem.split().test.size() == 80);
    check_apart(problem.split(), customer_of);
    for (const Split& fold : problem.folds(4)) check_apart(fold, customer_of);
    CHECK(problem.fit(problem.rows()).columns() == std::vector<std::string>{"day", "x"});
    CHECK(refusal([&] { (void)problem.folds(41); }) == Contains("40 groups"));
  }
  CHECK(keys_of(visits(R"({"group":false})").split().test, customer_of).size() > 8);
}

TEST_CASE("copies of a row stay on one side, and rows that are alike by chance need not") {
  // Rows from 300 on are copies of the first 30, which are the rare class.
  const auto original = [](Row row) { return row < 300 ? row : row % 30; };
  const auto table = [&](int rows) {
    return csv_of("row,a,b,c,y", rows, [&](int row) {
      const auto of = static_cast<int>(original(row));
      return join({row, ",", noise(of), ",", noise(of, 1), ",k", of % 3, of < 30 ? ",1" : ",0"});
    });
  };
  const Fitted oversampled(table(540), R"({"target":"y"})");
  const Split& split = oversampled.problem.split();
  check_apart(split, original);
  for (const Split& fold : oversampled.problem.folds(3)) check_apart(fold, original);
  const Json& settings = oversampled.problem.settings();
  CHECK(settings["split"]["group"] == true);
  CHECK(Fitted(table(540), settings.dump()).problem.split().test == split.test);

  const auto group = [](const std::string& text, const char* recipe = R"({"target":"y"})") {
    return Json(Fitted(text, recipe).problem.settings()["split"]["group"]);
  };
  CHECK(group(table(540), R"({"target":"y","split":{"group":false}})") == false);
  CHECK(group(table(320)) == true);
  CHECK(group(table(303)) == false);
  CHECK(group(csv_of("a,b,y", 400, [](int row) {
          return join({row % 2, ",", row / 2 % 2, ",", (row + row / 2) % 2});
        })) == false);
  // The same 100 cases, each measured four times with its own outcome.
  CHECK(group(csv_of("a,b,c,y", 400, [](int row) {
          const int of = row % 100;
          return join({noise(of), ",", noise(of, 1), ",", noise(of, 2), ",", noise(row, 3)});
        })) == false);
}

TEST_CASE("a series is split by time, keeps its date, and stands beside its last season") {
  // Ten years of months, for two shops of which the second sells 1,000 more.
  const auto sales = [](int month) { return 10 * month + 100 * (month % 12); };
  const std::string text = csv_of("month,shop,y", 240, [&](int row) {
    const int month = row % 120;
    return join({2010 + month / 12, "-", 1 + month % 12, "-01,", row < 120 ? "a," : "b,",
                 sales(month) + row / 120 * 1000});
  });
  const Fitted series(text, R"({"target":"y"})");
  CHECK(series.problem.settings()["split"]["time"] == "month");
  CHECK(series.input_names() == Json{"month", "month sin year", "month cos year", "shop=b"});
  const std::vector<Row>& test = series.problem.split().test;
  REQUIRE(test.size() == 48);
  const LastSeason season = series.problem.last_season(test).value_or(LastSeason{"none", {}});
  REQUIRE(std::string(season.season) == "year");
  for (std::size_t at = 0; at < test.size(); ++at) {
    const auto row = static_cast<int>(test[at]);
    CHECK(row % 120 >= 96);
    CHECK(season.answers[at] == sales(84 + row % 12) + row / 120 * 1000);
  }
  for (const char* recipe : {R"({"target":"y","split":{"time":false}})",
                             R"({"target":"y","columns":{"month":"ignore"}})"}) {
    const Fitted at_random(text, recipe);
    CHECK(at_random.problem.settings()["split"]["time"] == false);
    CHECK_FALSE(at_random.problem.last_season(at_random.problem.split().test));
  }
}

TEST_CASE("classes that were gathered one after another are not split by time, and it is said") {
  const Fitted fitted(
      csv_of("when,x,y", 90,
             [](int row) { return join({1900 + row, "-01-15,", noise(row), ",c", row / 30}); }),
      R"({"target":"y"})");
  CHECK(fitted.problem.settings()["split"]["time"] == false);
  CHECK(said(fitted.problem.notes()) == Contains("the time tells the class"));
}

TEST_CASE("each kind of group is found, keeps its rows together, and can be stated again") {
  // 50 subjects, whose eight measures lie 50 rows apart.
  const auto subject = [](Row row) { return row % 50; };
  const auto found = [&](const char* first, double spread, const auto& cell) {
    const std::string text = csv_of(join({first, ",a,b,c,y"}), 400, [&](int row) {
      const auto at = [&](int column) {
        return noise(row % 50, column) + spread * noise(row, 9 + column);
      };
      return join(
          {cell(row), ",", at(0), ",", at(1), ",", at(2), ",", noise(row % 50, 3) < 0.5 ? 0 : 1});
    });
    const Fitted fitted(text, R"({"target":"y"})");
    check_apart(fitted.problem.split(), subject);
    CHECK(fitted.problem.cases(fitted.problem.rows()) == doctest::Approx(50).epsilon(0.1));
    CHECK(Fitted(text, fitted.problem.settings().dump()).problem.split().test ==
          fitted.problem.split().test);
    return Json(fitted.problem.settings()["split"]["group"]);
  };
  CHECK(found("file", 1, [](int row) { return join({"m", row % 50, "_", row / 50}); }) ==
        Json::parse(R"({"columns":["file"],"prefix":1})"));
  CHECK(found("cow", 0.2, [](int row) { return join({"no", row % 50}); }) == "cow");
  CHECK(found("entry", 0, [](int row) { return join({row * 7919 % 10007}); }) ==
        Json::parse(R"({"columns":["a","b","c"]})"));
  CHECK(found("kind", 0.005, [](int row) { return join({row % 3}); }).contains("within"));
}

TEST_CASE("copies among pictures stay on one side") {
  std::vector<std::uint8_t> pixels;
  std::vector<std::string> labels;
  for (int row = 0; row < 200; ++row) {
    // Only one pixel tells a picture from the others.
    for (int pixel = 0; pixel < 256; ++pixel) pixels.push_back(pixel == 101 ? row % 50 : 0);
    labels.emplace_back(noise(row % 50) < 0.5 ? "a" : "b");
  }
  const Problem problem(from_pictures(pixels, std::vector{16, 16, 1}, labels), Json::object());
  CHECK(problem.settings()["split"]["group"] == true);
  check_apart(problem.split(), [](Row row) { return row % 50; });
  CHECK(problem.split().test.size() == 40);
}

TEST_CASE("a time split tests on the future, and numbers that only order it are no input") {
  const Problem problem = visits(R"({"time":"day"})");
  CHECK(problem.split().test.size() == 80);
  check_in_time_order(problem.split());
  for (const Split& fold : problem.folds(4)) {
    CHECK(fold.test.size() == 80);
    check_in_time_order(fold);
  }
  CHECK(problem.fit(problem.rows()).columns() == std::vector<std::string>{"x"});
}

TEST_CASE("under 20 rows nothing is held out, and a class's only row is for training") {
  const auto line = [](int row) { return join({noise(row), ",", row == 7 ? 2 : row % 2}); };
  CHECK(Fitted(csv_of("x,y", 19, line), R"({"target":"y"})").problem.split().train.size() == 19);
  const Dataset data = read_table(csv_of("x,y", 20, line));
  for (int seed = 0; seed < 20; ++seed) {
    const Problem problem(data, {{"target", "y"}, {"seed", seed}});
    CHECK(std::ranges::count(problem.split().train, 7) == 1);
    CHECK_FALSE(problem.split().test.empty());
    CHECK(said(problem.notes()) == Contains("A class with one row"));
  }
}

}  // namespace netling::data_test
