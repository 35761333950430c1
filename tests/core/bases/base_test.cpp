#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <numeric>
#include <sstream>

#include "bases/frozen_base.h"
#include "layers/losses.h"
#include "model/base_file.h"
#include "support/bases.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

std::string bytes_of(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.good(), path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string reference_file(std::string_view name) {
  return bytes_of(join({NETLING_TESTS_DIR "/reference/bases/", name, ".safetensors"}));
}

Base tiny_base(const BaseType& type, int side) {
  const std::string file = reference_file(type.name);
  return fold_base(type, side, list_safetensors(file));
}

/// As the publisher's library gives them, in float64.
std::vector<float> published_features(const Base& base) {
  const std::vector<Tensor> all = read_safetensors(reference_file("features")).tensors;
  const auto found = std::ranges::find(all, join({base.type->name, "/", base.side}), &Tensor::name);
  REQUIRE(found != all.end());
  return found->values;
}

std::vector<float> run_frozen(const Base& base, int end, std::span<const float> pictures,
                              bool rounds, int threads = 1) {
  const Shape shape = Shape::image(base.side, base.side, 3);
  std::vector<Row> rows(pictures.size() / shape.size());
  std::iota(rows.begin(), rows.end(), 0);
  ThreadPool pool(threads);
  FrozenBase frozen(base, end, pool, rounds);
  CHECK(frozen.output() == base_shape(*base.type, base.side, end));
  std::vector<float> outputs(rows.size() * frozen.output().size());
  frozen.run({shape, rows.size(), pictures}, rows, outputs);
  return outputs;
}

/// The blocks from `first` on, as a network that can be trained on `sample`.
std::unique_ptr<Rig> last_blocks(const Base& base, int first, Sample sample) {
  Graph graph;
  const Value input = graph.add_input(Layout::compact(sample.shape));
  append_base(graph, input, *base.type, base.side, {first, base.type->blocks}, false);
  graph.loss = {&loss_types().front()};
  graph.place_parameters();
  auto rig = std::make_unique<Rig>(std::move(graph), Json{{"batchSize", 2}}, std::move(sample));
  rig->network.load(base.tensors);
  return rig;
}

/// The length of the difference over that of `expected`.
double relative_error(std::span<const float> actual, std::span<const float> expected) {
  REQUIRE(actual.size() == expected.size());
  double difference = 0;
  double whole = 0;
  for (std::size_t at = 0; at < actual.size(); ++at) {
    difference += std::pow(actual[at] - expected[at], 2);
    whole += std::pow(expected[at], 2);
  }
  return std::sqrt(difference / whole);
}

// Each product in floats is off by about 2e-7, and a rounded one by up to 5e-4. Some tens of layers
// add theirs up, and magnify them.
constexpr double float_error = 2e-5;
constexpr double rounded_error = 5e-3;

TEST_CASE("each family of bases matches its publisher's library, wherever it is cut") {
  using Case = std::pair<const BaseType*, int>;
  // DINOv2's table of positions is for a side of 6.
  for (const auto& [type, side] :
       {Case{&tiny_mobilenet, 8}, Case{&tiny_mobilenet, 13}, Case{&tiny_dinov2, 4},
        Case{&tiny_dinov2, 6}, Case{&tiny_dinov2, 10}}) {
    const Base base = tiny_base(*type, side);
    INFO(std::string(base.type->name), " at ", base.side);
    const std::vector<float> picture = reference_picture(side);
    const std::vector<float> expected = published_features(base);
    CHECK(std::ssize(expected) == type->features);
    CHECK(relative_error(run_frozen(base, type->blocks, picture, false), expected) < float_error);
    const double rounded = relative_error(run_frozen(base, type->blocks, picture, true), expected);
    CHECK(rounded < rounded_error / 10);
    for (int cut = 0; cut < type->blocks; ++cut) {
      CAPTURE(cut);
      const Sample kept{base_shape(*type, side, cut), run_frozen(base, cut, picture, false)};
      CHECK(relative_error(last_blocks(base, cut, kept)->outputs(), expected) < float_error);
    }
  }
}

TEST_CASE("the real bases match their publishers' libraries" *
          doctest::skip(std::getenv("NETLING_HUB") == nullptr)) {
  for (const BaseType* type : base_types()) {
    const std::string file =
        bytes_of(join({std::getenv("NETLING_HUB"), "/", type->name, "/model.safetensors"}));
    CHECK(&recognise_base(file) == type);
    const Base base = read_base(file, type == &dinov2_small ? 42 : 45);
    const std::vector<float> features =
        run_frozen(base, type->blocks, reference_picture(base.side), true);
    CHECK(relative_error(features, published_features(base)) < rounded_error);
  }
}

TEST_CASE("every block of a base matches finite differences") {
  for (const BaseType* type : tiny_bases) {
    const Base base = tiny_base(*type, 4);
    Sample sample = random_sample(Shape::image(4, 4, 3), 2, type->features);
    for (float& level : sample.inputs) level = 0.5F + level / 4;
    check_finite_differences(*last_blocks(base, 0, sample));
  }
}

TEST_CASE("a frozen base gives a picture the same bits on any threads, in any batch") {
  for (const BaseType* type : tiny_bases) {
    // Large enough for the threads to share the last picture, which is left over.
    const Base base = tiny_base(*type, type == &tiny_dinov2 ? 20 : 64);
    const Sample sample = random_sample(Shape::image(base.side, base.side, 3), 3, 1);
    const std::vector<float> together = run_frozen(base, type->blocks, sample.inputs, true, 2);
    CHECK(together == run_frozen(base, type->blocks, sample.inputs, true));
    const std::span last = std::span(sample.inputs).last(sample.shape.size());
    CHECK(std::ranges::equal(run_frozen(base, type->blocks, last, true),
                             std::span(together).last(type->features)));
  }
}

TEST_CASE("the real bases have their published sizes") {
  const auto parameters = [](const BaseType& type, int side) {
    Graph graph;
    const Value picture = graph.add_input(Layout::compact(Shape::image(side, side, 3)));
    append_base(graph, picture, type, side, {0, type.blocks}, true);
    CHECK(graph.output().shape == Shape::flat(type.features));
    CHECK(find_base_type(type.name) == &type);
    int count = 0;
    for (const Parameter& parameter : graph.parameters) count += parameter.count();
    return count - 6;  // which standardise the colours
  };
  // timm counts 4,202,032 without the classifier. Folding leaves one of each normalisation's two.
  CHECK(parameters(mobilenet_v3_large, 224) == 4'202'032 - 12'200);
  // transformers counts 22,056,576, with two tokens and 24 scales that are folded or not needed.
  CHECK(parameters(dinov2_small, 518) == 22'056'576 - 26 * 384);
  CHECK(find_base_type("small") == nullptr);
}

TEST_CASE("a file that is not the base's is refused, with what is wrong") {
  const std::string file = reference_file("mobilenet");
  const auto refusal_after = [&](const char* name, auto change) {
    std::vector<TensorBytes> tensors = list_safetensors(file);
    change(*std::ranges::find(tensors, name, &TensorBytes::name));
    return refusal_of([&] { fold_base(recognise_base(tensors, tiny_bases), 8, tensors); });
  };
  const auto because = [](const char* fault) {
    return join({"bad-model: The weights file is not one of mobilenet: ", fault,
                 ". Give that network's own model.safetensors."});
  };
  const auto renamed = [](TensorBytes& tensor) { tensor.name = "other"; };
  CHECK(refusal_after("bn1.bias", renamed) == because("it lacks the tensor bn1.bias"));
  CHECK(refusal_after("classifier.bias", renamed) == because("it also has the tensor \"other\""));
  CHECK(refusal_after("bn1.bias", [](TensorBytes& tensor) { tensor.shape = {2, 4}; }) ==
        because("its tensor bn1.bias is [2, 4] and not [8]"));
  CHECK(refusal_after("bn1.bias", [](TensorBytes& tensor) { tensor.type = "I32"; }) ==
        because("its tensor bn1.bias is not float32"));
  CHECK(refusal_after("blocks.0.0.conv_dw.weight", renamed) ==
        "bad-model: The weights file holds no network that Netling knows as a base. Give the "
        "model.safetensors of mobilenet or dinov2.");

  std::array<float, 8> numbers{};
  const auto replaced = [&](TensorBytes& tensor) {
    tensor.bytes = {reinterpret_cast<const char*>(numbers.data()), sizeof numbers};
  };
  numbers[7] = std::numeric_limits<float>::infinity();
  CHECK(refusal_after("bn1.running_var", replaced) ==
        because("its tensor bn1.running_var holds a number that is not finite"));
  numbers[7] = -1;
  CHECK(refusal_after("bn1.running_var", replaced) ==
        because("its numbers make base.0.stem.weight not finite"));

  CHECK(refusal_of([&] { read_base(file, 224); })
            .ends_with("its tensor conv_stem.weight is [8, 3, 3, 3] and not [16, 3, 3, 3]. Give "
                       "that network's own model.safetensors."));
  CHECK(refusal_of([&] {
          read_base(file.substr(0, file.size() - 1), 224);
        }).starts_with("bad-model: The weights file is truncated"));
  CHECK(refusal_of([] {
          recognise_base("<!doctype html><title>Sign in</title>");
        }).starts_with("bad-model: This is not a weights file"));
  CHECK(refusal_of([] { tiny_base(tiny_dinov2, 7); }) ==
        "bad-argument: dinov2 cannot take pictures of 7×7. Give a side from 4 to 64 that is a "
        "multiple of 2.");
}

}  // namespace
}  // namespace netling::testing
