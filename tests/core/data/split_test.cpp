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

TEST_CASE("a table in the order of its dates is pointed to split.time") {
  const auto notes = [](int step, const char* recipe) {
    const std::string text = csv_of("when,x,y", 100, [&](int row) {
      return join({1900 + row * step % 100, "-01-15,", noise(row), ",", noise(row, 1)});
    });
    return said(Fitted(text, recipe).problem.notes());
  };
  const Contains advice("name it as split.time");
  CHECK(notes(1, R"({"target":"y"})") == advice);
  CHECK_FALSE(notes(37, R"({"target":"y"})") == advice);
  CHECK_FALSE(notes(1, R"({"target":"y","split":{"time":"when"}})") == advice);
}

TEST_CASE("a time split tests on the future, and the time is no input") {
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
