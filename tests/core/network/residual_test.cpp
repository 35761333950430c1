#include <doctest/doctest.h>

#include <set>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("residual matches PyTorch") { check_against_pytorch("residual"); }
TEST_CASE("residual matches finite differences") { check_finite_differences("residual"); }

/// A recipe in which a residual layer of `layers` comes before the output.
std::string with_residual_of(const std::string& layers) {
  return R"({"layers": [{"type": "residual", "layers": )" + layers +
         R"(}, {"type": "dense", "units": 1}]})";
}

TEST_CASE("residual refuses layers that give another shape than they take") {
  CHECK(
      refusal_of(with_residual_of(R"([{"type": "dense", "units": 4}])").c_str()) ==
      "bad-recipe: layers[0]: residual adds what its layers give to what they take, but they take "
      "3 numbers and give 4 numbers. End its layers with a dense layer of 3 units.");
  CHECK(refusal_of(with_residual_of(R"([{"type": "conv2d", "filters": 2}])").c_str(),
                   Shape::image(5, 5, 2))
            .ends_with("take an image of 5×5×2 and give an image of 3×3×2. Keep the image's size "
                       "with padding, and end with 2 filters."));
}

TEST_CASE("a mistake within a residual layer is named by its whole place") {
  const auto refusal = [](const std::string& layers) {
    return refusal_of(with_residual_of(layers).c_str());
  };
  CHECK(refusal("[]").starts_with("bad-recipe: layers[0].layers: has 0 entries"));
  CHECK(refusal(R"([{"type": "residual", "layers": [{"type": "dense", "units": 0}]}])")
            .starts_with("bad-recipe: layers[0].layers[0].layers[0].units: must be at least 1"));
  CHECK(refusal(R"([{"type": "dropout"}, {"type": "conv2d"}])")
            .starts_with("bad-recipe: layers[0].layers[1]: conv2d needs an image"));
}

TEST_CASE("dropout within a residual layer has a mask of its own") {
  // With one mask, each output would be 0, or 2 + 2 × 2. With two it may also be 2.
  const Json recipe = Json::parse(R"({"batchSize": 1, "layers": [{"type": "dropout", "rate": 0.5},
    {"type": "residual", "layers": [{"type": "dropout", "rate": 0.5}]},
    {"type": "dense", "units": 1}]})");
  Rig rig(recipe, {Shape::flat(40), std::vector<float>(40, 1), {}, {0}});
  const Json trace = as_json(rig.trainer().trace({}, false));
  std::set<float> sums;
  for (const Json& neuron : trace["layers"][0]["neurons"])
    sums.insert(neuron["sum"][0].get<float>());
  CHECK(sums == std::set<float>{0, 2, 6});
}

// x → h1 → h2, and then h3 = relu(h1 + h2) → y.
constexpr const char* one_block = R"({"batchSize": 1, "layers": [
  {"type": "dense", "units": 2, "weights": [[1], [2]]},
  {"type": "residual", "activation": "relu", "layers": [
    {"type": "dropout", "rate": 0}, {"type": "dense", "units": 2, "weights": [[3, 4], [-5, 0]]}]},
  {"type": "dense", "units": 1, "weights": [[0.5, 7]]}]})";

TEST_CASE("a residual layer ends in neurons that only add") {
  Rig rig(one_block, {Shape::flat(1), {1}});
  Neurons neurons(rig.network);
  const Json layers = neurons.to_json();
  CHECK(layers[2]["layer"] == 1);
  CHECK(layers[2]["inner"] == Json::array({1}));
  CHECK_FALSE(layers[3].contains("inner"));
  CHECK(layers[3]["neurons"][1] == Json::parse(R"({"id": "h3.2", "activation": "relu",
    "combine": "sum",
    "incoming": [{"from": "h2.2", "to": "h3.2", "weight": 1}, {"from": "h1.2", "to": "h3.2", "weight": 1}],
    "outgoing": [{"from": "h3.2", "to": "y1", "weight": 7}]})"));
  CHECK(neurons.outgoing(neurons.find("h1.1")).size() == 3);
  CHECK(neurons.connection_count() == 12);

  neurons.set_weight("h1.1", "h2.2", -1);
  CHECK(rig.outputs()[0] == 0.5 * (1 + 11) + 7 * (2 - 1));
  CHECK_THROWS_WITH(neurons.set_weight("h1.1", "h3.1", 2),
                    "h3.1 only adds two paths, and has no weights or bias.");
  CHECK_THROWS_WITH(neurons.set_weight("h2.1", "y1", 2), "There is no connection from h2.1 to y1.");
}

TEST_CASE("a trace follows both paths of a residual layer") {
  Rig rig(one_block, {Shape::flat(1), {1}, {}, {5}});
  // h1 = (1, 2), h2 = (11, −5), h3 = (12, 0) and y = 6, so ∂loss/∂y = 2.
  const Json layers = as_json(rig.trainer().trace({}, false))["layers"];
  const Json& sum = layers[2]["neurons"][0];
  CHECK(sum["incoming"][0]["weightedInput"][0] == 11);
  CHECK(sum["incoming"][1]["from"] == "h1.1");
  CHECK(sum["incoming"][1]["weightedInput"][0] == 1);
  CHECK(sum["sumGradient"][0] == 1);
  CHECK(layers[2]["neurons"][1]["sum"][0] == -3);
  CHECK(layers[2]["neurons"][1]["slope"][0] == 0);
  CHECK(layers[0]["neurons"][0]["outputGradient"][0] == 1 + 3);
  CHECK(layers[0]["neurons"][1]["outputGradient"][0] == 0 + 4);
}

}  // namespace
}  // namespace netling::testing
