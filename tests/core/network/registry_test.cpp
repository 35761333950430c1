#include <doctest/doctest.h>

#include <cmath>

#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("a user's own functions match PyTorch") { check_against_pytorch("registry"); }
TEST_CASE("a user's own functions match finite differences") {
  check_finite_differences("registry");
}

TEST_CASE("a function that the registry lacks is refused by name") {
  const auto without_registry = [](const char* recipe) {
    return refusal_of([&] { plan_network(Shape::flat(2), resolved_recipe(Json::parse(recipe))); });
  };
  CHECK(without_registry(R"({"layers": [{"type": "dense", "units": 1, "activation": "softplus"}]})")
            .starts_with(
                R"(bad-recipe: layers[0].activation: there is no activation named "softplus")"));
  CHECK(without_registry(R"({"layers": [{"type": "dense", "units": 1, "combine": ["sineSum"]}]})")
            .starts_with(
                R"(bad-recipe: layers[0].combine[0]: there is no input function named "sineSum")"));
}

TEST_CASE("an own activation may be undefined at 0, where no neuron's sum is") {
  Registry registry;
  registry.add_activation(
      "sinc", [](float sum) { return std::sin(sum) / sum; },
      [](float sum) { return (std::cos(sum) - std::sin(sum) / sum) / sum; });
  Rig rig(R"({"layers": [{"type": "dense", "units": 3}, {"type": "batchNorm"},
                         {"type": "dense", "units": 1}]})",
          random_sample(Shape::flat(2), 6, 1));
  rig.recipe["layers"][0]["activation"] = "sinc";
  Network network(rig.sample.shape, rig.recipe, registry);
  Trainer trainer(network, rig.examples, rig.rows, read_recipe(rig.recipe));
  CHECK(std::isfinite(trainer.advance(3)));
  Trainer::Snapshot snapshot;
  trainer.save(snapshot);
  CHECK(std::ranges::all_of(snapshot.numbers, [](float number) { return std::isfinite(number); }));
}

TEST_CASE("a registry refuses a name that it already has") {
  const auto same = [](float sum) { return sum; };
  CHECK(refusal_of([&] { Registry().add_activation("relu", same, same); }) ==
        "bad-argument: The registry already has \"relu\". Choose another name.");
}

}  // namespace
}  // namespace netling::testing
