#include "model/decoding.h"

#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "layers/builder.h"
#include "model/description.h"
#include "run/support.h"
#include "support/rig.h"

namespace netling::run_tests {
namespace {

/// Two unlike networks for one target of the made-up table.
struct TwoMembers {
  TwoMembers(const std::string& target, const char* first, const char* second)
      : encoder(Run(made_up_table(), small_recipe(target)).current().encoder()),
        graphs{graph_of(first), graph_of(second)} {}

  [[nodiscard]] Graph graph_of(const char* layers) const {
    const Json recipe = testing::resolved_recipe({{"layers", Json::parse(layers)}});
    return lower(encoder.inputs(), Settings(recipe), {});
  }
  [[nodiscard]] std::array<const Graph*, 2> members() const { return {&graphs[0], &graphs[1]}; }

  Encoder encoder;
  std::array<Graph, 2> graphs;
};

std::string kinds_in(const Json& nodes) {
  std::string kinds;
  for (const Json& node : nodes) kinds += node["kind"].get<std::string>() + " ";
  return kinds;
}

TEST_CASE("decoding averages the members' probabilities, and then applies the temperature") {
  const TwoMembers two("side", R"([{"type": "dense", "units": 1}])",
                       R"([{"type": "dense", "units": 2, "activation": "relu"}])");
  const Decoding decoding(two.members(), two.encoder, 2);
  const std::array<std::vector<float>, 2> outputs{{{1.5F, 0.3F, -1}, {2, 3, 0, 0, 1, 0}}};
  // The means for "yes" are (1 + 0.6) / 2, (0.3 + 0) / 2 and 0, which counts as 1e-6.
  const float second = std::sqrt(0.15F) / (std::sqrt(0.15F) + std::sqrt(0.85F));
  const Predictions decoded = decoding.decode([&](int member) { return outputs[member]; });
  CHECK(decoded.count == 3);
  testing::check_close(
      decoded.probabilities,
      std::vector<float>{1.0F / 3, 2.0F / 3, 1 - second, second, 1 / 1.001F, 0.001F / 1.001F},
      1e-6);

  const Json nodes = describe_model(two.members(), decoding, {.positive = 1, .threshold = 0.25});
  CHECK(kinds_in(nodes) ==
        "columns linear twoClasses linear activation shares mean floor temperature label ");
  CHECK(nodes[3] == R"({"kind": "linear", "inputs": [0], "shape": [2],
    "parameters": ["layers.0.weight", "layers.0.bias"], "member": 1,
    "prefix": "members.1.", "layer": "layers.0"})"_recipe);
  CHECK(nodes[6]["inputs"] == Json{2, 5});
  CHECK(nodes[7]["least"] == 1e-6);
  CHECK(nodes[8]["temperature"] == 2);
  CHECK(nodes[9]["threshold"] == 0.25);
}

TEST_CASE("decoding averages values in their own units, whatever the temperature") {
  const char* const layers = R"([{"type": "dense", "units": 1}])";
  const TwoMembers two("amount", layers, layers);
  const Decoding decoding(two.members(), two.encoder, 2);
  const Predictions decoded =
      decoding.decode([](int member) { return std::vector{member == 0 ? -1.0F : 2.0F}; });
  CHECK(decoded.values ==
        std::vector{(two.encoder.unscale(0, -1) + two.encoder.unscale(0, 2)) / 2});
  CHECK(kinds_in(describe_model(two.members(), decoding, {})) ==
        "columns linear unscale linear unscale mean ");
}

TEST_CASE("decoding at a low temperature keeps probabilities that add up to 1") {
  std::vector<float> probabilities{0.3F, 0.3F, 0.2F, 0.2F};
  temper(probabilities, 0.001F);
  CHECK(probabilities == std::vector<float>{0.5F, 0.5F, 0, 0});
}

}  // namespace
}  // namespace netling::run_tests
