#include "training/signals.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "common/settings.h"
#include "training/inspection.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// Outputs at or outside these are saturated. A sigmoid or tanh has 19% of its greatest slope
/// there.
struct Responsive {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
};

Responsive responsive_range(std::string_view activation) {
  if (activation == "sigmoid" || activation == "softmax" || activation == "step") {
    return {.low = 0.05F, .high = 0.95F};
  }
  if (activation == "tanh") return {.low = -0.9F, .high = 0.9F};
  if (activation == "relu" || activation == "leakyRelu" || activation == "squaredRelu") {
    return {.low = 0};
  }
  return {};
}

/// A layer whose neurons each have their own counts as linear.
std::string_view activation_in(const Settings& layer) {
  const bool has_one = layer.has("activation") && layer["activation"].is_text();
  return has_one ? layer["activation"].text() : "linear";
}

/// Returns whether the layer has a matrix of weights.
bool add_gradients(LayerSignals& signals, const LayerPlan& layer, std::span<const Tensor> all) {
  const std::string prefix = layer.name() + ".";
  double squares = 0;
  double count = 0;
  for (const Tensor& tensor : all) {
    if (!tensor.name.starts_with(prefix)) continue;
    if (tensor.shape.size() > 1) {
      for (const double value : tensor.values) squares += value * value;
      count += static_cast<double>(tensor.values.size());
    } else if (tensor.name.find("bias") != std::string::npos) {
      signals.bias_gradients.insert(signals.bias_gradients.end(), tensor.values.begin(),
                                    tensor.values.end());
    }
  }
  if (count == 0) return false;
  signals.gradient = std::sqrt(squares / count);
  for (const double value : signals.bias_gradients) signals.speed += value * value;
  signals.speed = std::sqrt(signals.speed);
  return true;
}

void add_outputs(LayerSignals& signals, std::span<const float> outputs,
                 std::string_view activation) {
  const Responsive range = responsive_range(activation);
  const auto count = static_cast<double>(outputs.size());
  double variance = 0;
  for (const float value : outputs) signals.mean += value / count;
  for (const float value : outputs) variance += (value - signals.mean) * (value - signals.mean);
  signals.deviation = std::sqrt(variance / count);
  const auto is_flat = [&](float value) { return value <= range.low || value >= range.high; };
  signals.saturation = static_cast<double>(std::ranges::count_if(outputs, is_flat)) / count;

  auto [low, high] = std::ranges::minmax(outputs);
  if (std::isfinite(range.high)) {  // The activation's whole range, so that layers can be compared.
    low = std::round(range.low);
    high = 1;
  }
  signals.min = low;
  signals.max = high;
  signals.histogram = equal_bins(outputs, low, high);
}

/// A sequence's outputs without the steps of zeros that fill up its shorter rows.
std::vector<float> without_padding(const std::vector<float>& outputs, const Shape& shape) {
  if (!shape.is_sequence()) return outputs;
  std::vector<float> kept;
  for (std::size_t at = 0; at < outputs.size(); at += shape.channels) {
    const auto step = std::span(outputs).subspan(at, shape.channels);
    if (std::ranges::all_of(step, [](float value) { return value == 0; })) continue;
    kept.insert(kept.end(), step.begin(), step.end());
  }
  return kept.empty() ? outputs : kept;
}

/// A walk through a recipe's layers, beside their plans.
struct SignalReader {
  std::vector<Tensor> outputs;
  std::vector<Tensor> gradients;
  std::vector<LayerSignals> found{};

  void read(std::span<const LayerPlan> plans, const Settings& layers) {
    for (int at = 0; at < std::ssize(plans); ++at) {
      const LayerPlan& plan = plans[at];
      LayerSignals signals;
      if (!plan.layers.empty()) {
        read(plan.layers, layers[at]["layers"]);
      } else if (add_gradients(signals, plan, gradients)) {
        signals.layer = plan.path[0];
        if (plan.path.size() > 1) signals.inner.emplace(plan.path.begin() + 1, plan.path.end());
        const bool is_normalised = at + 1 < layers.size() &&
                                   layers[at + 1].type().ends_with("Norm") &&
                                   activation_in(layers[at]) == "linear";
        const int last = is_normalised ? at + 1 : at;
        const Tensor& given = *std::ranges::find(outputs, plans[last].name(), &Tensor::name);
        add_outputs(signals, without_padding(given.values, plans[last].output),
                    activation_in(layers[last]));
        found.push_back(std::move(signals));
      }
    }
  }
};

}  // namespace

std::vector<LayerSignals> layer_signals(Training& training, int member) {
  const TrainingData& data = training.data();
  Model& model = training.model();
  Network& network = model.network(member);
  const double affordable = 1e8 / row_cost(network.graph().plan);
  const std::vector<Row> rows =
      spread_sample(data.setup.split.train, std::clamp(affordable, 8.0, 1024.0));
  // Mutation takes no gradients, and may train activations that have none.
  SignalReader reader{network.activations(data.examples, rows), network.tensors()};
  if (model.settings().optimizer.mutates()) {
    for (Tensor& tensor : reader.gradients) std::ranges::fill(tensor.values, 0.0F);
  } else {
    reader.gradients = training.ensemble().members().at(member)->gradients(rows);
  }
  reader.read(network.graph().plan, Settings(model.settings().layers()));
  return std::move(reader.found);
}

}  // namespace netling
