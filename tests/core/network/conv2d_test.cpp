#include <doctest/doctest.h>

#include <string>

#include "common/random.h"
#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("conv2d matches PyTorch") { check_against_pytorch("conv2d"); }
TEST_CASE("conv2d matches finite differences") { check_finite_differences("conv2d"); }

TEST_CASE("conv2d matches finite differences when it pools its own sums") {
  Rig rig(R"({"batchSize": 2, "layers": [
    {"type": "conv2d", "filters": 5, "kernel": 5, "activation": "tanh"},
    {"type": "maxPool2d", "size": 4},
    {"type": "conv2d", "filters": 3, "padding": 1, "activation": "tanh"},
    {"type": "maxPool2d", "size": 4}, {"type": "dense", "units": 2}]})",
          random_sample(Shape::image(20, 21, 3), 2, 2));
  check_finite_differences(rig);
}

TEST_CASE("conv2d that pools its own sums matches the separate layers") {
  Random random(7);
  const auto from = [&](int low, int high) {
    return low + static_cast<int>(random.below(high - low + 1));
  };
  for (const std::string activation : {"relu", "tanh", "linear", "leakyRelu", "sigmoid"}) {
    for (int round = 0; round < 6; ++round) {
      const int window = round == 0 ? 10 : from(2, 3);
      const int filters = round == 1 ? 35 : from(1, 9);
      const Json conv{{"type", "conv2d"},     {"filters", filters},    {"kernel", from(1, 5)},
                      {"stride", from(1, 2)}, {"padding", from(0, 1)}, {"activation", activation}};
      Json recipe = Json::parse(R"({"batchSize": 50, "optimizer": {"type": "sgd"}, "layers": []})");
      // A layer before it makes it find its input's gradient.
      if (round % 2 == 1) {
        recipe["layers"].push_back({{"type", "conv2d"}, {"filters", from(1, 14)}, {"kernel", 1}});
      }
      const std::size_t place = recipe["layers"].size();
      recipe["layers"].push_back(conv);
      recipe["layers"].push_back(
          {{"type", "maxPool2d"}, {"size", window}, {"stride", window + from(0, 1)}});
      recipe["layers"].push_back({{"type", "dense"}, {"units", 3}});
      const int side = round == 0 || round == 2 ? 23 : 9;
      const Sample sample = random_sample(
          Shape::image(side + from(0, 2), side + from(0, 2), from(1, 3)), from(1, 35), 3);
      CAPTURE(recipe.dump());

      Rig merged(recipe, sample);
      Rig separate(recipe, sample, {.fuse_pooling = false});
      const Graph& graph = merged.network.graph();
      REQUIRE(optimise(graph, {})[graph.plan[place + 1].value].is_view());

      // Only the order of the gradients' sums differs, and tanh's last digit need not rise.
      check_close(merged.outputs(), separate.outputs(), 1e-6);
      const auto views = merged.network.activations(merged.examples, merged.rows);
      const auto separate_views = separate.network.activations(merged.examples, merged.rows);
      for (std::size_t at = 0; at < views.size(); ++at) {
        CHECK(views[at].values == separate_views[at].values);
      }
      const auto gradients = merged.trainer().gradients(merged.rows);
      const auto separate_gradients = separate.trainer().gradients(merged.rows);
      for (std::size_t at = 0; at < gradients.size(); ++at) {
        check_close(gradients[at].values, separate_gradients[at].values, 1e-5);
      }
    }
  }
}

TEST_CASE("conv2d refuses what is not an image, or is too small") {
  CHECK(refusal_of(R"({"layers": [{"type": "conv2d"}, {"type": "dense", "units": 1}]})") ==
        "bad-recipe: layers[0]: conv2d needs an image, but the data gives 3 numbers. Use dense "
        "layers, or give images.");
  const Shape image = Shape::image(4, 6, 1);
  CHECK(refusal_of(R"({"layers": [{"type": "flatten"}, {"type": "conv2d"}]})", image) ==
        "bad-recipe: layers[1]: conv2d needs an image, but layers[0] (flatten) gives 24 numbers. "
        "Move flatten after it.");
  CHECK(refusal_of(R"({"layers": [{"type": "conv2d"}, {"type": "conv2d"}]})", image) ==
        "bad-recipe: layers[1]: conv2d needs an image of at least 3×3, but layers[0] (conv2d) "
        "gives 2×4. Make its window smaller, or remove a layer before it.");
  CHECK(refusal_of(R"({"layers": [{"type": "conv2d"}]})", image) ==
        "bad-recipe: layers[0]: the last layer gives the answer, which conv2d cannot do. Add a "
        "dense layer after it.");
}

}  // namespace
}  // namespace netling::testing
