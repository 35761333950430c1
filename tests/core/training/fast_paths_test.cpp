// Each shortcut of a training step gives the bits of the plain way.

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

#include "support/rig.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/allocator_interface.h>
#define NETLING_COUNTS_ALLOCATIONS
#endif
#endif

using namespace netling;
using testing::spaced_sample;

namespace {

/// Wide enough for several panels, a fused update, lists of non-zeros and threads.
constexpr const char* wide_dense = R"({"batchSize": 21, "shuffle": true, "l2": 0.001, "layers": [
  {"type": "dense", "units": 134, "activation": "relu"}, {"type": "dropout", "rate": 0.6},
  {"type": "dense", "units": 70, "activation": "gelu"}, {"type": "dense", "units": 3}]})";

constexpr const char* wide_conv = R"({"batchSize": 21, "shuffle": true, "layers": [
  {"type": "conv2d", "filters": 6, "padding": 1, "activation": "relu"}, {"type": "batchNorm"},
  {"type": "residual", "layers": [{"type": "layerNorm"}]},
  {"type": "maxPool2d"}, {"type": "conv2d", "filters": 34, "activation": "tanh"},
  {"type": "averagePool2d"}, {"type": "dense", "units": 3}]})";

constexpr const char* pooled_conv = R"({"batchSize": 21, "shuffle": true, "layers": [
  {"type": "conv2d", "filters": 6, "padding": 1, "activation": "relu"}, {"type": "maxPool2d"},
  {"type": "conv2d", "filters": 34, "activation": "tanh"}, {"type": "maxPool2d"},
  {"type": "dense", "units": 3}]})";

constexpr const char* thin = R"({"batchSize": 21, "layers": [
  {"type": "conv2d", "filters": 1, "kernel": 5, "padding": 2, "activation": "tanh"},
  {"type": "dense", "units": 2}, {"type": "dense", "units": 3}]})";

constexpr const char* on_sequences = R"({"batchSize": 21, "optimizer": {"type": "muon"}, "layers": [
  {"type": "dense", "units": 32}, {"type": "transformer", "between": "squaredRelu", "expansion": 2},
  {"type": "lstm", "units": 17}, {"type": "dense", "units": 3}]})";

std::vector<float> after_steps(const Json& recipe, const testing::Sample& sample, int threads = 1) {
  const testing::Rig rig(recipe, sample);
  ThreadPool pool(threads);
  Network network(sample.shape, rig.recipe, {}, &pool);
  Trainer trainer(network, rig.examples, rig.rows, read_recipe(rig.recipe));
  // So few steps end before the thread choice first tries one thread.
  std::vector<float> numbers(rig.rows.size() * network.output_size());
  trainer.advance(4);
  network.predict(rig.examples, rig.rows, numbers);
  for (const auto& tensors : {network.tensors(), trainer.gradients(rig.rows)}) {
    for (const Tensor& tensor : tensors) {
      numbers.insert(numbers.end(), tensor.values.begin(), tensor.values.end());
    }
  }
  return numbers;
}

}  // namespace

TEST_CASE("the fused update gives the bits of the unfused one") {
  for (const std::string type : {"sgd", "momentum", "nesterov", "rmsprop", "adam", "adamw"}) {
    for (const int penalties : {0, 1, 2}) {
      CAPTURE(type);
      CAPTURE(penalties);
      Json recipe = Json::parse(wide_dense);
      recipe["optimizer"]["type"] = type;
      recipe["l2"] = penalties > 0 ? 0.001 : 0;
      recipe["l1"] = penalties > 1 ? 0.0001 : 0;
      // The first layer's inputs are dense or sparse in turn, and the second's always sparse.
      const testing::Sample sample = spaced_sample(Shape::flat(75), penalties == 1 ? 1 : 7);
      const std::vector<float> fused = after_steps(recipe, sample);
      recipe["clipNorm"] = 1e30;  // never reached, but it needs the whole gradient first
      CHECK(after_steps(recipe, sample) == fused);
    }
  }
}

TEST_CASE("narrow layers give the bits of the general ones") {
  Json recipe = Json::parse(R"({"batchSize": 7, "layers": [
    {"type": "dense", "units": 7, "activation": "tanh"},
    {"type": "dense", "units": 4, "activation": "tanh"}, {"type": "dense", "units": 3}]})");
  const testing::Sample sample = spaced_sample(Shape::flat(13), 1);
  const std::vector<float> narrow = after_steps(recipe, sample);
  for (Json& layer : recipe["layers"]) {
    layer["combine"] = Json(layer["units"].get<std::size_t>(), "weightedSum");
  }
  CHECK(after_steps(recipe, sample) == narrow);
}

TEST_CASE("a tapering layer matches the general one, with the same bits on any threads") {
  // Dropout makes the zeros that it skips.
  for (const double rate : {0.0, 0.8}) {
    Json recipe = Json::parse(R"({"batchSize": 21, "optimizer": {"type": "sgd"}, "layers": [
      {"type": "dense", "units": 270, "activation": "tanh"}, {"type": "dropout"},
      {"type": "dense", "units": 37, "activation": "tanh"}, {"type": "dense", "units": 3}]})");
    recipe["layers"][1]["rate"] = rate;
    const testing::Sample sample = spaced_sample(Shape::flat(5), 1);
    const std::vector<float> tapering = after_steps(recipe, sample);
    for (const int threads : {2, 4}) CHECK(after_steps(recipe, sample, threads) == tapering);
    recipe["layers"][2]["combine"] = Json(37, "weightedSum");
    // Only the order of each sum of 270 terms differs.
    testing::check_close(tapering, after_steps(recipe, sample), 1e-5);
  }
}

TEST_CASE("a dense layer that applies its neighbours' activations gives the bits of a trace") {
  const char* const recipe = R"({"batchSize": 2, "layers": [
    {"type": "dense", "units": 260, "activation": "relu"},
    {"type": "dense", "units": 37, "activation": "tanh"},
    {"type": "dense", "units": 12, "activation": "sigmoid"}, {"type": "dense", "units": 9}]})";
  const testing::Sample sample = testing::random_sample(Shape::flat(5), 4, 9);
  testing::Rig stepped(recipe, sample);
  testing::Rig traced(recipe, sample);
  stepped.trainer().advance(2);
  for (int step = 0; step < 2; ++step) traced.trainer().trace({}, true);
  CHECK(stepped.network.parameters() == traced.network.parameters());
}

TEST_CASE("a row's answer is the same whether zeros are skipped in its batch or not") {
  // Alone, the sparse first row makes a sparse batch. The dense rows make it a dense one.
  testing::Sample sample = spaced_sample(Shape::flat(75), 1);
  std::fill_n(sample.inputs.begin(), 70, 0.0F);
  testing::Rig rig(wide_dense, sample);
  std::vector<float> alone(3);
  rig.network.predict(rig.examples, std::span(rig.rows).first(1), alone);
  std::vector<float> together = rig.outputs();
  together.resize(3);
  CHECK(alone == together);
}

TEST_CASE("one, two and four threads give the same bits") {
  for (const auto& [text, sample] :
       {std::pair{wide_dense, spaced_sample(Shape::flat(700), 7)},
        std::pair{wide_dense, spaced_sample(Shape::flat(75), 1)},
        std::pair{wide_conv, spaced_sample(Shape::image(16, 15, 3), 1)},
        std::pair{pooled_conv, spaced_sample(Shape::image(16, 15, 3), 1)},
        std::pair{thin, spaced_sample(Shape::image(32, 31, 3), 1)},
        std::pair{on_sequences, testing::random_sample(Shape::sequence(24, 3), 21, 3)}}) {
    const std::vector<float> alone = after_steps(Json::parse(text), sample);
    for (const int threads : {2, 4})
      CHECK(after_steps(Json::parse(text), sample, threads) == alone);
  }
}

TEST_CASE("state and weights with no gradient decay to 0, and do not linger in the denormals") {
  for (const std::string type : {"sgd", "momentum", "nesterov", "rmsprop", "adam", "adamw"}) {
    CAPTURE(type);
    Json recipe = Json::parse(R"({"l2": 1, "layers": [{"type": "dense", "units": 1}]})");
    recipe["optimizer"] = {{"type", type}, {"learningRate", 0.1}};
    testing::Rig rig(recipe, {Shape::flat(1), {0}, {}, {0}});
    Trainer::Snapshot snapshot;
    int denormal_rounds = 0;
    for (int round = 0; round < 300; ++round) {
      rig.trainer().advance(9);
      rig.trainer().save(snapshot);
      denormal_rounds += static_cast<int>(std::ranges::any_of(
          snapshot.numbers, [](float number) { return std::fpclassify(number) == FP_SUBNORMAL; }));
    }
    // A weight that collapses between two flushes can pass through them.
    CHECK(denormal_rounds * 9 <= Update::flush_interval);
    // RMSProp keeps its steps the same size, and so circles around 0.
    if (type[0] != 'r') CHECK(rig.tensor("layers.0.weight")[0] == 0);
  }
}

#ifdef NETLING_COUNTS_ALLOCATIONS
TEST_CASE("a training step allocates nothing") {
  static std::atomic<int> allocations = 0;
  __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void* /*memory*/, std::size_t /*size*/) { ++allocations; },
      [](const volatile void* /*memory*/) {});
  const char* const mutated = R"({"optimizer": {"type": "mutation"}, "layers": [{"type": "dense",
    "units": 3, "connections": [[0], [1, 2], []], "combine": "squaredDistance"}]})";
  for (const auto& [text, shape] :
       {std::pair{wide_dense, Shape::flat(75)}, std::pair{mutated, Shape::flat(3)},
        std::pair{wide_conv, Shape::image(9, 9, 1)}, std::pair{pooled_conv, Shape::image(9, 9, 1)},
        std::pair{on_sequences, Shape::sequence(5, 3)}}) {
    const int at_start = allocations;
    testing::Rig rig(text, spaced_sample(shape, 7));
    Trainer& trainer = rig.trainer();
    const int before = allocations;
    trainer.advance(7);
    const int after = allocations;
    CHECK(before > at_start);
    CHECK(after == before);
  }
}
#endif
