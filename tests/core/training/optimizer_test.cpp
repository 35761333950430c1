#include <doctest/doctest.h>

#include <cmath>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("Muon matches PyTorch's") { check_against_pytorch("muon"); }

TEST_CASE("optimisers, penalties and clipping match PyTorch") {
  check_against_pytorch("optimizer");
}

TEST_CASE("every gradient optimiser has a case in PyTorch") {
  const Json cases = Json::parse(reference_recipes("optimizer"));
  const Json schema = trainer_schema();
  for (const Json& optimizer : schema["optimizer"]["oneOf"]) {
    const std::string name = optimizer["properties"]["type"]["const"];
    CHECK_MESSAGE((name == "mutation" || cases.contains(name) || name == "muon"), name);
  }
}

TEST_CASE("clipping tames a gradient whose square is past float32") {
  Rig rig(R"({"clipNorm": 2, "optimizer": {"type": "sgd", "learningRate": 1},
              "layers": [{"type": "dense", "units": 1, "weights": [[0, 0]]}]})",
          {.shape = Shape::flat(2), .inputs = {3e25F, 4e25F}, .targets = {1}});
  rig.trainer().advance(1);
  check_close(rig.numbers(), std::vector{1.2F, 1.6F, 0.0F}, 1e-6);  // a few roundings
}

TEST_CASE("state that decays under zero gradients never becomes denormal") {
  Rig rig(R"({"optimizer": {"type": "adam", "beta1": 0.5, "beta2": 0.5},
              "layers": [{"type": "dense", "units": 1}]})",
          {.shape = Shape::flat(1), .inputs = {1}, .targets = {3}});
  rig.trainer().advance(1);
  rig.sample.inputs[0] = 0;
  rig.trainer().configure(read_recipe(rig.recipe));
  rig.trainer().advance(135);  // halving from about 1, denormals last from step 127 to 149
  for (const Tensor& tensor : rig.trainer().state()) {
    if (tensor.name.ends_with("weight")) CHECK(tensor.values[0] == 0);
  }
}

TEST_CASE("gradient optimisers refuse the step activation, and point to mutation") {
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 1, "activation": "step"}]})") ==
        R"(bad-recipe: layers[0].activation: step has no slope, so adam cannot train it. Set the )"
        R"(optimizer to {"type": "mutation"}, or use sigmoid.)");
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 2, "activation": ["relu", "step"]}]})")
            .starts_with("bad-recipe: layers[0].activation[1]: step has no slope"));
}

}  // namespace
}  // namespace netling::testing
