#include "training/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/text.h"
#include "model/recipe.h"

namespace netling {
namespace {

/// The summed log loss of [row][class] logarithms of probabilities, at a temperature.
double loss_at(const Outcomes& outcomes, std::span<const float> logs, float temperature) {
  const std::size_t width = outcomes.predicted.width;
  double loss = 0;
  for (std::size_t row = 0; row < logs.size() / width; ++row) {
    float sum = 0;
    for (const float one : logs.subspan(row * width, width)) sum += std::exp(one / temperature);
    loss += std::log(sum) - logs[row * width + outcomes.classes[row]] / temperature;
  }
  return loss;
}

}  // namespace

bool takes_temperature(const Json& recipe) {
  const Json activation = output_activation(recipe);
  if (activation != "softmax" && activation != "sigmoid") return false;
  const Json& output = recipe["layers"].back();
  return output["type"] == "dense" && output["combine"] == "weightedSum";
}

double best_temperature(const Outcomes& outcomes) {
  constexpr std::array temperatures{1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0, 10.0, 20.0};
  std::vector<float> logs = outcomes.predicted.probabilities;
  // Float32 cannot tell a probability below this from the complement of 1.
  for (float& one : logs) one = std::log(std::max(one, 3e-8F));
  double best = 1;
  const double plain = loss_at(outcomes, logs, 1);
  double least = plain;
  for (const double temperature : temperatures) {
    const double loss = loss_at(outcomes, logs, static_cast<float>(temperature));
    if (loss >= least) break;
    least = loss;
    best = temperature;
  }
  // One free number gains half a nat by chance.
  return plain - least > 0.5 ? best : 1;
}

void apply_temperature(Network& network, const Json& recipe, double temperature) {
  const std::string prefix = join({"layers.", recipe["layers"].size() - 1, "."});
  std::vector<Tensor> tensors = network.tensors();
  for (Tensor& tensor : tensors) {
    if (!tensor.name.starts_with(prefix)) continue;
    for (float& value : tensor.values) value /= static_cast<float>(temperature);
  }
  network.load(tensors);
}

}  // namespace netling
