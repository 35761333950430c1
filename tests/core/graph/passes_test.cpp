// Each pass against the graph without it. conv2d_test.cpp has the fused pooling on random sizes.

#include <doctest/doctest.h>

#include <algorithm>

#include "support/rig.h"

namespace netling::testing {
namespace {

/// The weights after a few steps, and the answers that they give.
std::vector<float> trained_with(const char* recipe, const Sample& sample, Passes passes) {
  Rig rig(Json::parse(recipe), sample, passes);
  rig.trainer().advance(5);
  std::vector<float> numbers = rig.numbers();
  for (const float output : rig.outputs()) numbers.push_back(output);
  return numbers;
}

/// The nodes for which `is(node after the passes, node before them)` holds.
template <class Test>
std::vector<int> nodes_that(const char* recipe, Shape shape, Test is) {
  const Rig rig(recipe, random_sample(shape, 1, 3));
  const Graph& graph = rig.network.graph();
  const std::vector<Node> nodes = optimise(graph, {});
  std::vector<int> found;
  for (Value value = 0; value <= graph.last(); ++value) {
    if (is(nodes[value], graph.nodes[value])) found.push_back(value);
  }
  return found;
}

bool is_replaced(const Node& node, const Node& plain) { return node.operation != plain.operation; }

// Its nodes: 0 input, 1 linear, 2 relu, 3 linear, 4 gelu, 5 linear, 6 tanh, 7 linear, 8 sigmoid.
constexpr const char* chain = R"({"batchSize": 21, "l2": 0.001, "layers": [
  {"type": "dense", "units": 70, "activation": "relu"},
  {"type": "dense", "units": 30, "activation": "gelu"},
  {"type": "dense", "units": 7, "activation": "tanh"},
  {"type": "dense", "units": 3, "activation": "sigmoid"}]})";

// Values with two uses, whose gradients no pass may overwrite or take a slope of too soon.
constexpr const char* branching = R"({"batchSize": 21, "l2": 0.001, "layers": [
  {"type": "dense", "units": 70, "activation": "relu"},
  {"type": "residual", "activation": "tanh", "layers": [
    {"type": "dense", "units": 70, "activation": "relu"},
    {"type": "residual", "layers": [{"type": "layerNorm", "activation": "relu"}]}]},
  {"type": "dense", "units": 7, "activation": "tanh"},
  {"type": "residual", "layers": [{"type": "dense", "units": 7, "activation": "sigmoid"}]},
  {"type": "dense", "units": 3}]})";

TEST_CASE("each pass that keeps the order of sums gives the bits of the graph without it") {
  const Sample sample = spaced_sample(Shape::flat(75), 5);
  for (const char* recipe : {chain, branching}) {
    const std::vector<float> fast = trained_with(recipe, sample, {});
    for (const auto pass : {&Passes::specialise, &Passes::work_in_place, &Passes::fuse_activations,
                            &Passes::fuse_updates}) {
      Passes without;
      without.*pass = false;
      CHECK(trained_with(recipe, sample, without) == fast);
    }
    CHECK(trained_with(recipe, sample, {false, false, false, false, false, false, false}) == fast);
  }
}

TEST_CASE("the passes change the nodes that they are meant for") {
  const auto that = [](auto is) { return nodes_that(chain, Shape::flat(75), is); };
  const auto with = [&](bool Node::* flag) {
    return that([flag](const Node& node, const Node& /*plain*/) { return node.*flag; });
  };
  CHECK(that(is_replaced) == std::vector{5, 7});
  CHECK(with(&Node::is_in_place) == std::vector{2, 6, 8});  // gelu needs its sums
  CHECK(with(&Node::skips_forward) == std::vector{2, 6});   // and so does the loss
  CHECK(with(&Node::skips_backward) == std::vector{2, 6});

  const Rig rig(chain, random_sample(Shape::flat(75), 1, 3));
  for (const Parameter& parameter : rig.network.graph().parameters) {
    CHECK(parameter.is_fused == (parameter.name == "layers.0.weight"));
  }
}

TEST_CASE("a tapering operation matches the graph without it") {
  const char* const recipe = R"({"batchSize": 21, "optimizer": {"type": "sgd"}, "layers": [
    {"type": "dense", "units": 270, "activation": "relu"}, {"type": "dense", "units": 3}]})";
  const Sample sample = spaced_sample(Shape::flat(40), 1);
  CHECK(nodes_that(recipe, sample.shape, is_replaced) == std::vector{3});
  // Only the order of each sum of 270 terms differs.
  check_close(trained_with(recipe, sample, {}), trained_with(recipe, sample, {.specialise = false}),
              1e-5);
}

TEST_CASE("operations with one or two outputs match the graph without them") {
  const auto check_thin = [](const std::string& layers, const Sample& sample, int node) {
    CAPTURE(layers);
    const std::string recipe =
        join({R"({"batchSize": 21, "optimizer": {"type": "sgd"}, "layers": [)", layers,
              R"(, {"type": "dense", "units": 3}]})"});
    CHECK(std::ranges::count(nodes_that(recipe.c_str(), sample.shape, is_replaced), node) == 1);
    // Only the order of the sums differs.
    check_close(trained_with(recipe.c_str(), sample, {}),
                trained_with(recipe.c_str(), sample, {.specialise = false}), 1e-5);
  };
  for (const int outputs : {1, 2}) {
    const std::string dense =
        join({R"({"type": "dense", "activation": "tanh", "units": )", outputs, "}"});
    for (const int spacing : {1, 9}) check_thin(dense, spaced_sample(Shape::flat(257), spacing), 1);
    check_thin(R"({"type": "dense", "units": 323, "activation": "tanh"}, )" + dense,
               spaced_sample(Shape::flat(5), 1), 3);

    const Sample pictures = spaced_sample(Shape::image(9, 7, 3), 1);
    for (const char* more : {R"("kernel": 5, "padding": 2})", R"("kernel": 4, "stride": 2})",
                             R"("kernel": 3}, {"type": "maxPool2d"})"}) {
      const std::string convolution =
          join({R"({"type": "conv2d", "filters": )", outputs, ", ", more});
      const int padded = convolution.find("padding") == std::string::npos ? 0 : 1;
      check_thin(convolution, pictures, 1 + padded);
      check_thin(R"({"type": "conv2d", "filters": 7, "kernel": 1}, )" + convolution, pictures,
                 2 + padded);
    }
  }
}

TEST_CASE("linear operations that take a batch's steps in blocks give the bits of plain ones") {
  const char* const recipe = R"({"batchSize": 9, "layers": [
    {"type": "dense", "units": 135, "activation": "tanh"}, {"type": "dense", "units": 37, "bias": false},
    {"type": "timePool"}, {"type": "dense", "units": 3}]})";
  const Sample sample = random_sample(Shape::sequence(30, 5), 9, 3);
  CHECK(trained_with(recipe, sample, {}) == trained_with(recipe, sample, {.specialise = false}));
}

TEST_CASE("two linear operations that list the numbers between them match the graph without that") {
  // One band of hidden units or two, and one group of rows or several.
  for (const auto& [block, steps] : {std::pair{R"("between": "relu", "expansion": 8)", 9},
                                     std::pair{R"("between": "squaredRelu", "bias": false)", 90}}) {
    const std::string recipe = join({R"({"batchSize": 9, "optimizer": {"type": "sgd"}, "layers": [
      {"type": "dense", "units": 36}, {"type": "transformer", )",
                                     block, R"(}, {"type": "dense", "units": 3}]})"});
    const Sample sample = random_sample(Shape::sequence(steps, 5), 9, 3);
    const auto is_fused = [](const Node& node, const Node& /*plain*/) {
      return node.operation && node.operation->kind() == "feedForward";
    };
    CHECK(nodes_that(recipe.c_str(), sample.shape, is_fused).size() == 1);
    // Only the order of the sums differs.
    check_close(trained_with(recipe.c_str(), sample, {}),
                trained_with(recipe.c_str(), sample, {.fuse_feed_forward = false}), 1e-5);
  }
}

TEST_CASE("a linear operation that joins its embedding matches the graph without that") {
  const char* const recipe = R"({"batchSize": 4, "optimizer": {"type": "sgd"}, "layers": [
    {"type": "embedding", "units": 5}, {"type": "gru", "units": 13}, {"type": "dense", "units": 3}]})";
  // With more choices than steps, each batch has other ones.
  for (const int choices : {3, 70}) {
    const Sample sample = random_text(8, choices, 9, 3);
    CHECK(optimise(Rig(recipe, sample).network.graph(), {})[1].operation->kind() ==
          "embeddedLinear");
    // Only the order of the gradients' sums differs.
    check_close(trained_with(recipe, sample, {}),
                trained_with(recipe, sample, {.fuse_embedding = false}), 1e-5);
  }
}

TEST_CASE("pooling joins no convolution whose output has a second use") {
  const char* const recipe = R"({"layers": [{"type": "conv2d", "activation": "relu"},
    {"type": "residual", "layers": [{"type": "maxPool2d", "size": 1}]},
    {"type": "dense", "units": 3}]})";
  CHECK(nodes_that(recipe, Shape::image(5, 5, 1), is_replaced).empty());
}

TEST_CASE("pooling joins a convolution once, and only past an activation that never falls") {
  const Shape shape = Shape::image(20, 20, 1);
  CHECK(nodes_that(R"({"layers": [{"type": "conv2d", "activation": "relu"}, {"type": "maxPool2d"},
    {"type": "maxPool2d"}, {"type": "dense", "units": 3}]})",
                   shape, is_replaced) == std::vector{1, 2, 3});
  CHECK(nodes_that(R"({"layers": [{"type": "conv2d", "activation": "gaussian"},
    {"type": "maxPool2d", "size": 6}, {"type": "dense", "units": 3}]})",
                   shape, is_replaced)
            .empty());
}

}  // namespace
}  // namespace netling::testing
