#include "training/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "model/decoding.h"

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
  // A few rows that are all right ask for certainty, so a surer model must earn it: by a normal
  // prior on the temperature's logarithm.
  constexpr double deviation = 0.15;
  const double surer = std::min(std::log(temperature), 0.0F) / deviation;
  return loss + surer * surer / 2;
}

}  // namespace

float best_temperature(const Outcomes& outcomes, int outputs, bool is_average) {
  constexpr std::array softer{1.1F, 1.25F, 1.5F, 1.75F, 2.F, 2.5F, 3.F, 4.F, 5.F, 7.F, 10.F, 20.F};
  constexpr std::array surer{0.95F, 0.9F, 0.85F, 0.8F, 0.75F, 0.7F, 0.6F, 0.5F};
  std::vector<float> logs = outcomes.predicted.probabilities;
  const float floor = outputs == 1 ? least_probability : std::numeric_limits<float>::min();
  for (float& one : logs) one = std::log(std::max(one, floor));
  float best = 1;
  const double plain = loss_at(outcomes, logs, 1);
  double least = plain;
  const auto descend = [&](std::span<const float> temperatures) {
    for (const float temperature : temperatures) {
      const double loss = loss_at(outcomes, logs, temperature);
      if (loss >= least) break;
      least = loss;
      best = temperature;
    }
  };
  descend(softer);
  if (is_average && best == 1) descend(surer);
  // One free number gains half a nat by chance.
  return plain - least > 0.5 ? best : 1;
}

}  // namespace netling
