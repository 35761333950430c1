// tests/web/signals.test.ts checks the numbers of dense networks against finite differences.
#include <numeric>
#include <vector>

#include "run/support.h"

namespace netling::run_tests {
namespace {

TEST_CASE("signals leave out the padding of short sequences") {
  Run run(read_table("word,kind\na,x\nbcd,y\nab,x\nbcdbcd,y\n"), R"({"target": "kind",
    "split": {"validation": 0, "test": 0}, "layers": [{"type": "embedding", "units": 3},
      {"type": "dense", "units": 1, "activation": "sigmoid"}]})"_recipe);
  const auto counts = run.signals()[0]["histogram"].get<std::vector<double>>();
  CHECK(std::reduce(counts.begin(), counts.end()) == 3 * (1 + 3 + 2 + 6));
}

TEST_CASE("a landscape has the run's own loss at its own weights") {
  Run run = finished_run(made_up_table(), small_recipe("side"));
  const std::vector<float> before = weights_of(run);
  const float bias = before.back();
  const Json y{{"to", "y1"}, {"min", bias}, {"max", bias + 5}};
  const Json x{{"from", "x1"}, {"to", "h1.1"}, {"min", before[0]}, {"max", before[0]}};
  const std::vector<float> losses = run.landscape({{"x", x}, {"y", y}, {"size", 2}});
  CHECK(losses[0] == doctest::Approx(run.scores(Part::train)["loss"].get<double>()));
  CHECK(losses[2] > losses[0]);
  CHECK(weights_of(run) == before);
}

}  // namespace
}  // namespace netling::run_tests
