#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "data_helpers.h"

namespace netling::data_test {
namespace {

constexpr const char* embeds_all_rows =
    R"({"target": "y", "task": "regression", "embeddings": {}, "columns": {"x": {"type": "number"}},
        "split": {"test": 0, "validation": 0, "time": false, "group": false}})";

/// The stored distribution of `x`, in a table whose `y` follows from the row and its x.
Json distribution_of(int rows, const std::function<double(int)>& x,
                     const std::function<double(int, double)>& y) {
  const auto line = [&](int row) {
    return join({std::to_string(x(row)), ",", std::to_string(y(row, x(row)))});
  };
  const Fitted fitted(csv_of("x,y", rows, line), embeds_all_rows);
  return fitted.encoder.to_json()["columns"][0]["distribution"];
}

double mere_noise(int row, double /*x*/) { return noise(row, 1); }

TEST_CASE("a distribution has the median, the interquartile range and bins of equal counts") {
  const Json found = distribution_of(1600, [](int row) { return row * 7 % 1600; }, mere_noise);
  CHECK(found["median"] == 800);
  CHECK(found["spread"] == 800);
  REQUIRE(found["quantiles"].size() == 29);
  for (int at = 0; at < 29; ++at) CHECK(found["quantiles"][at] == 1600 * (at + 1) / 30);
  CHECK(found["exact"].empty());
}

TEST_CASE("a distribution stores no value that only a few rows have") {
  const auto salary = [](int row) { return std::round(1e6 * std::exp(3 * noise(row))); };
  // Four rows share a value, and it decides their target.
  const auto x = [&](int row) { return row < 4 ? 5e6 : salary(row); };
  const Json found = distribution_of(400, x, [](int row, double) { return row < 4 ? 1 : 0; });
  CHECK(found["exact"].empty());
  REQUIRE(found["quantiles"].size() > 10);
  for (int row = 0; row < 400; ++row) {
    CHECK(std::ranges::count(found["quantiles"], Json(x(row))) == 0);
    CHECK(found["median"] != x(row));
  }
}

TEST_CASE("a distribution keeps the recurring values that the target sets apart, and no others") {
  const auto x = [](int row) { return std::floor(100 * noise(row)); };
  const auto coded = [](int row, double value) {
    return value / 50 + noise(row, 1) + (value == 37 ? 0.6 : 0);
  };
  CHECK(distribution_of(3000, x, coded)["exact"] == Json::array({37}));
  CHECK(distribution_of(3000, x, mere_noise)["exact"].empty());
}

TEST_CASE("a distribution finds exact values by classes too") {
  const auto line = [](int row) {
    const int x = static_cast<int>(60 * noise(row));
    return join({x, ",", x == 20 && row % 2 == 0 ? "c" : noise(row, 1) < 0.5 ? "a" : "b"});
  };
  Json recipe = Json::parse(embeds_all_rows);
  recipe.erase("task");
  const Fitted fitted(csv_of("x,y", 3000, line), recipe.dump());
  // So high a spike sets its two neighbours apart from theirs as well.
  const Json exact = fitted.encoder.to_json()["columns"][0]["distribution"]["exact"];
  CHECK(exact == Json::array({19, 20, 21}));
}

TEST_CASE("a distribution has bins beside a spike, and in a long tail") {
  const auto mostly_zero = [](int row) { return row % 10 == 0 ? 1 + noise(row) : 0; };
  const Json spiked = distribution_of(4000, mostly_zero, mere_noise);
  CHECK(spiked["quantiles"].size() > 20);
  CHECK(spiked["spread"].get<double>() == doctest::Approx(1).epsilon(0.01));

  const auto size = [](int row) { return row % 100 == 0 ? 300 + 600 * noise(row) : noise(row); };
  const Json tailed = distribution_of(4000, size, [](int, double x) { return x; });
  CHECK(std::ranges::count_if(tailed["quantiles"], [](const Json& one) { return one > 300; }) >= 2);
}

TEST_CASE("a distribution comes from the training rows, and only where a network may embed") {
  const auto table = [](double held_out) {
    return csv_of("time,x,flag,y", 200, [=](int row) {
      return join({row, ",", row < 160 ? noise(row) : held_out, ",", row % 2, ",", noise(row, 1)});
    });
  };
  Json recipe = Json::parse(R"({"target": "y", "split": {"time": "time"},
                                "columns": {"time": "standardize", "flag": "standardize"}})");
  const Fitted fitted(table(0.5), recipe.dump());
  const Json stored = fitted.encoder.to_json();
  CHECK(Fitted(table(0.7), recipe.dump()).encoder.to_json() == stored);

  // The time stays a plain input, so that a trend goes on, and two values need no bins.
  const Inputs inputs = Encoder::from_json(stored).inputs();
  REQUIRE(inputs.numbers.size() == 2);
  CHECK(inputs.numbers[0].name == "x");
  CHECK(inputs.numbers[0].place == 1);
  CHECK(inputs.numbers[0].knots == fitted.encoder.inputs().numbers[0].knots);
  CHECK(inputs.numbers[0].knots.size() > 5);
  CHECK(inputs.numbers[1].knots.empty());

  Json damaged = stored;
  damaged["columns"][1]["distribution"]["quantiles"] = {0.5, 0.4};
  CHECK(refusal([&] { Encoder::from_json(damaged); }) == doctest::Contains("bad-model"));

  recipe["layers"] = Json::array();
  const Fitted bare(table(0.5), recipe.dump());
  CHECK(bare.encoder.inputs().numbers.empty());
  CHECK(bare.encode(table(0.5)) == fitted.encode(table(0.5)));
}

}  // namespace
}  // namespace netling::data_test
