#include <doctest/doctest.h>

#include <cmath>

#include "support/rig.h"

namespace netling::testing {
namespace {

/// Checks mean 0, the variance, and the kurtosis, which is 3 if normal and 1.8 if uniform. Each may
/// be four standard errors off: √(1/n), √(2/n) and √(24/n) for normal numbers, in units of
/// variance.
void check_distribution(const std::vector<float>& values, double variance, double kurtosis) {
  const auto count = static_cast<double>(values.size());
  const auto moment = [&](int power) {
    double sum = 0;
    for (const float value : values) sum += std::pow(value, power);
    return sum / count;
  };
  CHECK(std::abs(moment(1)) < 4 * std::sqrt(variance / count));
  CHECK(std::abs(moment(2) / variance - 1) < 4 * std::sqrt(2 / count));
  CHECK(std::abs(moment(4) / moment(2) / moment(2) - kurtosis) < 4 * std::sqrt(24 / count));
}

TEST_CASE("Xavier and He weights have their variance and shape, and biases start at 0") {
  Json recipe = Json::parse(R"({"layers": [{"type": "conv2d", "filters": 30, "kernel": 5},
                                           {"type": "dense", "units": 70}]})");
  for (const std::string name : {"xavierUniform", "xavierNormal", "heUniform", "heNormal"}) {
    CAPTURE(name);
    for (Json& layer : recipe["layers"]) layer["init"] = name;
    const Rig rig(recipe, {Shape::image(6, 6, 11)});
    const auto variance = [&](double fan_in, double fan_out) {
      return 2 / (name.starts_with("he") ? fan_in : fan_in + fan_out);
    };
    const double kurtosis = name.ends_with("Normal") ? 3 : 1.8;
    check_distribution(rig.tensor("layers.0.weight"), variance(11 * 25, 30 * 25), kurtosis);
    check_distribution(rig.tensor("layers.1.weight"), variance(2 * 2 * 30, 70), kurtosis);
    CHECK(rig.tensor("layers.1.bias") == std::vector<float>(70, 0));
  }
}

TEST_CASE("a stated deviation gives normal weights and biases") {
  const Rig rig(R"({"layers": [{"type": "dense", "units": 3000, "init": {"deviation": 3}}]})",
                {Shape::flat(2)});
  for (const Tensor& tensor : rig.network.tensors()) check_distribution(tensor.values, 9, 3);
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 1, "init": {"deviation": -1}}]})") ==
        "bad-recipe: layers[0].init.deviation: must be at least 0, but is -1.");
}

TEST_CASE("a uniform range covers weights and biases") {
  const Rig rig(R"({"layers": [{"type": "dense", "units": 3000, "init": {"min": 2, "max": 5}}]})",
                {Shape::flat(1)});
  for (Tensor& tensor : rig.network.tensors()) {
    CHECK(std::ranges::min(tensor.values) >= 2);
    CHECK(std::ranges::max(tensor.values) <= 5);
    for (float& value : tensor.values) value -= 3.5F;
    check_distribution(tensor.values, 3.0 * 3 / 12, 1.8);
  }
}

TEST_CASE("the seed decides the weights, and no two layers share theirs") {
  const auto weights = [](int seed, const char* name) {
    Json recipe = Json::parse(
        R"({"layers": [{"type": "dense", "units": 3}, {"type": "dense", "units": 3}]})");
    recipe["seed"] = seed;
    return Rig(recipe, {Shape::flat(3)}).tensor(name);
  };
  CHECK(weights(1, "layers.0.weight") == weights(1, "layers.0.weight"));
  CHECK(weights(1, "layers.0.weight") != weights(2, "layers.0.weight"));
  CHECK(weights(1, "layers.0.weight") != weights(1, "layers.1.weight"));
}

TEST_CASE("given weights are in PyTorch's layouts") {
  Rig rig(R"({"layers": [
    {"type": "conv2d", "filters": 1, "kernel": 2, "biases": [0.5],
     "weights": [[[[1, 2], [3, 4]], [[0, 0], [0, 100]]]]},
    {"type": "dense", "units": 2, "weights": [[1], [-2]], "biases": [0, 1]}]})",
          {Shape::image(2, 2, 2), {0, 0, 1, 0, 0, 0, 0, 1}});
  CHECK(rig.outputs() == std::vector{102.5F, -204.0F});
}

TEST_CASE("initial weights that do not fit are refused") {
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 2, "weights": [[1, 2, 3], [4]]}]})")
            .starts_with("bad-recipe: layers[0].weights[1]: expected a list of 3 numbers."));
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 1, "weights": [[1, "2", 3]]}]})") ==
        "bad-recipe: layers[0].weights[0][1]: expected a number.");
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 2, "biases": [1]}]})")
            .starts_with("bad-recipe: layers[0].biases: expected a list of 2 numbers."));
  CHECK(
      refusal_of(R"({"layers": [{"type": "dense", "units": 1, "init": {"min": 2, "max": 1}}]})") ==
      "bad-recipe: layers[0].init: min is above max. Swap them.");
}

TEST_CASE("tensors that do not fit are refused, and none of them is loaded") {
  Rig rig(R"({"layers": [{"type": "dense", "units": 1}]})", {Shape::flat(2)});
  const std::vector<float> before = rig.numbers();
  const auto with_bias = [&](const Tensor& bias) {
    return refusal_of(
        [&] { rig.network.load(std::vector<Tensor>{{"layers.0.weight", {1, 2}, {5, 7}}, bias}); });
  };
  CHECK(with_bias({"other", {1}, {0}}) == "bad-model: The tensor layers.0.bias is missing.");
  CHECK(with_bias({"layers.0.bias", {2}, {0, 0}}) ==
        "bad-model: The tensor layers.0.bias does not have the shape of its layer.");
  CHECK(with_bias({"layers.0.bias", {1}, {NAN}}) ==
        "bad-model: The tensor layers.0.bias holds a number that is not finite.");
  CHECK(rig.numbers() == before);
}

}  // namespace
}  // namespace netling::testing
