#include <doctest/doctest.h>

#include <string>

#include "common/random.h"
#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

TEST_CASE("conv2d matches PyTorch") { check_against_pytorch("conv2d"); }
TEST_CASE("conv2d matches finite differences") { check_finite_differences("conv2d"); }

TEST_CASE("conv2d in groups matches PyTorch") { check_against_pytorch("grouped_conv2d"); }
TEST_CASE("conv2d in groups matches finite differences") {
  check_finite_differences("grouped_conv2d");
}

TEST_CASE("conv2d in groups wider than a panel matches one group with zeros between them") {
  constexpr int half = 36;
  Json recipe = Json::parse(R"({"batchSize": 2, "layers": [
    {"type": "conv2d", "filters": 72, "kernel": 1},
    {"type": "conv2d", "filters": 72, "kernel": 1, "groups": 2}, {"type": "dense", "units": 1}]})");
  const Sample sample = random_sample(Shape::image(2, 3, 2), 2, 1);
  Rig grouped(recipe, sample);
  recipe["layers"][1]["groups"] = 1;
  Rig whole(recipe, sample);
  std::vector<Tensor> tensors = grouped.network.tensors();
  Tensor spread{tensors[2].name, {2 * half, 2 * half, 1, 1}, std::vector<float>(4 * half * half)};
  for (int at = 0; at < 2 * half * half; ++at) {
    const int filter = at / half;
    spread.values[filter * 2 * half + filter / half * half + at % half] = tensors[2].values[at];
  }
  tensors[2] = spread;
  whole.network.load(tensors);
  // Adding zeros changes no sum. The first layer's gradient has come back through the groups.
  CHECK(grouped.outputs() == whole.outputs());
  CHECK(grouped.trainer().gradients(grouped.rows)[0].values ==
        whole.trainer().gradients(whole.rows)[0].values);
}

TEST_CASE("conv2d by Winograd's method matches the plain products") {
  struct Sizes {
    int height, width, channels, filters, rows;
  };
  // Whole tiles, tiles past both edges, several panels, and an image of several runs of tiles.
  for (const Sizes sizes :
       {Sizes{4, 8, 8, 8, 30}, {7, 5, 9, 11, 3}, {3, 3, 35, 37, 2}, {33, 30, 8, 8, 1}}) {
    Json recipe = Json::parse(R"({"batchSize": 30, "layers": [
      {"type": "conv2d", "kernel": 1, "activation": "tanh"},
      {"type": "conv2d", "padding": "same", "activation": "tanh", "init": {"min": -0.1, "max": 0.1}},
      {"type": "dense", "units": 2}]})");
    recipe["layers"][0]["filters"] = sizes.channels;
    recipe["layers"][1]["filters"] = sizes.filters;
    CAPTURE(recipe.dump());
    const Sample sample = random_sample(Shape::image(sizes.height, sizes.width, 3), sizes.rows, 2);
    Rig fast(recipe, sample);
    Rig plain(recipe, sample, {.specialise = false, .fuse_activations = false});
    const Graph& graph = fast.network.graph();
    const Value sums = graph.plan[1].value - 1;
    REQUIRE(optimise(graph, {})[sums].operation != graph.nodes[sums].operation);

    // The transforms round about five times worse than a plain sum.
    check_close(fast.outputs(), plain.outputs(), 1e-5);
    const auto gradients = fast.trainer().gradients(fast.rows);
    const auto plain_gradients = plain.trainer().gradients(plain.rows);
    for (std::size_t at = 0; at < gradients.size(); ++at) {
      check_close(gradients[at].values, plain_gradients[at].values, 1e-5);
    }
  }
}

TEST_CASE("same padding leaves an image's size over its stride, rounded up") {
  for (const int kernel : {1, 2, 5, 9}) {
    for (const int stride : {1, 2, 3}) {
      const Json conv{
          {"type", "conv2d"}, {"kernel", kernel}, {"stride", stride}, {"padding", "same"}};
      const Json recipe{{"layers", {conv, {{"type", "dense"}, {"units", 1}}}}};
      CHECK(plan_network(Shape::image(7, 6, 1), resolved_recipe(recipe))[0].output ==
            Shape::image(divide_up(7, stride), divide_up(6, stride), 8));
    }
  }
}

TEST_CASE("conv2d refuses groups that do not divide its channels and filters") {
  const char* const recipe = R"({"layers": [{"type": "conv2d", "filters": 9, "groups": 2}]})";
  CHECK(refusal_of(recipe, Shape::image(4, 4, 6)) ==
        "bad-recipe: layers[0].groups: 2 groups cannot share 6 channels and 9 filters equally. Use "
        "3, or a number that divides it.");
}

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

      // Winograd's method would come first, where it applies.
      Rig merged(recipe, sample, {.specialise = false});
      Rig separate(recipe, sample, {.specialise = false, .fuse_pooling = false});
      const Graph& graph = merged.network.graph();
      REQUIRE(optimise(graph, {.specialise = false})[graph.plan[place + 1].value].is_view());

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
