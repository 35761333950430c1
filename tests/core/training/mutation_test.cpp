#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "support/rig.h"

namespace netling::testing {
namespace {

constexpr const char* mutating = R"({"optimizer": {"type": "mutation", "learningRate": 0.25},
  "layers": [{"type": "dense", "units": 2, "activation": "tanh", "connections": [[0, 2], [1]]},
             {"type": "dense", "units": 1}]})";

TEST_CASE("mutation tries one number of each neuron in turn, and keeps it if the loss fell") {
  Rig rig(mutating, random_sample(Shape::flat(3), 9, 1));
  Neurons neurons(rig.network);
  CHECK(as_json(rig.trainer().last_mutation()).is_null());
  std::set<std::string> tried_numbers;
  std::vector<float> changes;
  int kept = 0;
  for (int step = 0; step < 150; ++step) {
    const double loss_before = rig.loss();
    const std::vector<float> before = rig.numbers();
    const double best = rig.trainer().advance(1);
    const Json mutation = as_json(rig.trainer().last_mutation());
    const std::string id = mutation["neuron"];
    const std::string from = mutation.value("from", "");
    const auto set = [&](float value) {
      from.empty() ? neurons.set_bias(id, value) : neurons.set_weight(from, id, value);
    };
    CHECK(id == std::array{"h1.1", "h1.2", "y1"}[step % 3]);
    CHECK(best == rig.loss());
    CHECK(mutation["lossBefore"] == loss_before);
    CHECK(mutation["kept"] == (mutation["triedLoss"] < loss_before));

    const std::vector<Tensor> after = rig.network.tensors();
    set(mutation["tried"]);
    CHECK(mutation["triedLoss"] == rig.loss());
    set(mutation["before"]);
    CHECK(rig.numbers() == before);
    rig.network.load(after);
    CHECK(best == mutation[mutation["kept"] ? "triedLoss" : "lossBefore"]);

    kept += mutation["kept"].get<bool>();
    tried_numbers.insert(from + ">" + id);
    changes.push_back(mutation["tried"].get<float>() - mutation["before"].get<float>());
  }
  CHECK(kept > 10);
  CHECK(tried_numbers == std::set<std::string>{">h1.1", "x1>h1.1", "x3>h1.1", ">h1.2", "x2>h1.2",
                                               ">y1", "h1.1>y1", "h1.2>y1"});
  // 150 uniform changes all miss the last twentieth at one end once in 2,000 times.
  CHECK(std::abs(std::ranges::min(changes) + 0.2375) <= 0.0126);
  CHECK(std::abs(std::ranges::max(changes) - 0.2375) <= 0.0126);
}

TEST_CASE("mutation trains a step neuron to AND") {
  // From a negative weight, no single change may lower the loss.
  Rig rig(R"({"optimizer": {"type": "mutation"}, "layers": [
    {"type": "dense", "units": 1, "activation": "step", "init": {"min": 0.1, "max": 0.5}}]})",
          {Shape::flat(2), {0, 0, 0, 1, 1, 0, 1, 1}, {0, 0, 0, 1}});
  CHECK(rig.trainer().advance(1000) == 0);
  CHECK(rig.outputs() == std::vector<float>{0, 0, 0, 1});
}

TEST_CASE("mutation counts the penalties on weights") {
  // w² × 2/2 + 0.5 |w| + (w − 2)², the mean over inputs of ±1, is least at w = 7/8.
  Rig rig(R"({"optimizer": {"type": "mutation"}, "l2": 2, "l1": 0.5,
              "layers": [{"type": "dense", "units": 1}]})",
          {.shape = Shape::flat(1), .inputs = {1, -1}, .targets = {5, 1}});
  rig.trainer().advance(2000);
  check_close(rig.numbers(), std::vector{0.875F, 3.0F}, 0.005);  // 1,000 tries each, within ±1
}

TEST_CASE("mutation judges against the loss of weights that were set meanwhile") {
  Rig rig(mutating, random_sample(Shape::flat(3), 9, 1));
  rig.trainer().advance(20);
  Neurons(rig.network).set_bias("y1", 10);
  rig.trainer().configure(read_recipe(rig.recipe));
  const double loss = rig.loss();
  rig.trainer().advance(1);
  CHECK(as_json(rig.trainer().last_mutation())["lossBefore"] == loss);
}

TEST_CASE("mutation refuses layers that it cannot train") {
  CHECK(refusal_of(R"({"optimizer": {"type": "mutation"},
                       "layers": [{"type": "dropout"}, {"type": "dense", "units": 1}]})") ==
        "bad-recipe: layers[0]: mutation trains dense layers only. Remove this dropout layer, or "
        "choose another optimizer.");
}

}  // namespace
}  // namespace netling::testing
