#include "support/pytorch.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "model/safetensors.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

/// The stored values are exact. PyTorch's own float32 stays within a fifth of this on every case,
/// which the script checks; the rest is for other orders of summing, and for exp, tanh and Φ.
constexpr double float32_tolerance = 1e-5;

Safetensors read_topic(const std::string& topic) {
  const std::ifstream file(NETLING_TESTS_DIR "/reference/networks/" + topic + ".safetensors",
                           std::ios::binary);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return read_safetensors(bytes.str());
}

/// The tensors whose names start with `prefix`, without it.
std::vector<Tensor> under(const std::string& prefix, const std::vector<Tensor>& tensors) {
  std::vector<Tensor> found;
  for (const Tensor& tensor : tensors) {
    if (!tensor.name.starts_with(prefix)) continue;
    found.push_back({tensor.name.substr(prefix.size()), tensor.shape, tensor.values});
  }
  return found;
}

/// An empty tensor if there is none of this name.
Tensor named(const std::string& name, const std::vector<Tensor>& tensors) {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  return found != tensors.end() ? *found : Tensor{};
}

Sample stored_sample(const std::vector<Tensor>& stored) {
  const Tensor inputs = named("inputs", stored);
  const std::vector<int>& size = inputs.shape;
  const std::vector<float> classes = named("classes", stored).values;
  Sample sample{size.size() == 4 ? Shape::image(size[1], size[2], size[3]) : Shape::flat(size[1]),
                inputs.values,
                {classes.begin(), classes.end()},
                named("targets", stored).values,
                named("class_weights", stored).values};
  if (size.size() != 3) return sample;

  // The steps that a sequence lacks are NaN, and stay so: nothing may read them.
  sample.shape = Shape::sequence(size[1], size[2]);
  for (auto row = inputs.values.begin(); row != inputs.values.end(); row += sample.shape.size()) {
    const auto numbers = std::count_if(row, row + sample.shape.size(),
                                       [](float number) { return !std::isnan(number); });
    sample.lengths.push_back(static_cast<int>(numbers) / size[2]);
  }
  for (const float choices : named("choices", stored).values) {
    sample.choices = static_cast<int>(choices);
  }
  return sample;
}

void each_case(const std::string& topic, void (*check)(Rig&, const std::vector<Tensor>&)) {
  const Safetensors file = read_topic(topic);
  const Json recipes = Json::parse(file.metadata.at("recipes").get<std::string>());
  REQUIRE(!recipes.empty());
  for (const auto& entry : recipes.items()) {
    INFO("case: ", entry.key());
    const std::vector<Tensor> stored = under(entry.key() + "/", file.tensors);
    Rig rig(entry.value(), stored_sample(stored));
    rig.network.load(under("start.", stored));
    check(rig, stored);
  }
}

void compare(Rig& rig, const std::vector<Tensor>& stored) {
  const auto check_values = [&](const std::string& name, const std::vector<float>& actual) {
    INFO(name);
    check_close(actual, named(name, stored).values, float32_tolerance);
  };
  const auto check_tensors = [&](const std::string& prefix, const std::vector<Tensor>& actual) {
    CHECK(actual.size() == under(prefix, stored).size());
    for (const Tensor& tensor : actual) {
      CHECK(tensor.shape == named(prefix + tensor.name, stored).shape);
      check_values(prefix + tensor.name, tensor.values);
    }
  };
  const std::span<const Row> rows = rig.rows;
  check_tensors("activations.", rig.network.activations(rig.examples, rows.first(2)));
  check_values("outputs", rig.outputs());
  check_values("loss", {static_cast<float>(rig.loss())});

  const std::size_t steps = named("losses", stored).values.size();
  if (steps == 0) return;
  Trainer& trainer = rig.trainer();
  check_tensors("gradients.", trainer.gradients(rows.first(rig.recipe["batchSize"])));
  std::vector<float> rates;
  std::vector<float> losses;
  while (losses.size() < steps) {
    rates.push_back(trainer.learning_rate());
    losses.push_back(static_cast<float>(trainer.advance(1)));
  }
  check_values("rates", rates);
  check_values("losses", losses);
  check_tensors("trained.", rig.network.tensors());
  check_values("trained_outputs", rig.outputs());
}

}  // namespace

void check_against_pytorch(const std::string& topic) { each_case(topic, compare); }

void check_finite_differences(const std::string& topic) {
  each_case(topic, [](Rig& rig, const std::vector<Tensor>& stored) {
    if (!named("losses", stored).values.empty()) check_finite_differences(rig);
  });
}

std::string reference_recipes(const std::string& topic) {
  return read_topic(topic).metadata.at("recipes");
}

}  // namespace netling::testing
