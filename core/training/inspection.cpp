#include "training/inspection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "explanation/explain.h"
#include "training/sampling.h"

namespace netling {
namespace {

void add_histogram(LayerStatistics& statistics, const std::vector<float>& weights) {
  const auto [low, high] = std::ranges::minmax(weights);
  statistics.min = low;
  statistics.max = high;
  statistics.histogram = equal_bins(weights, low, high);
}

/// ‖after − before‖ / ‖before‖.
double update_ratio(const std::vector<float>& before, const std::vector<float>& after) {
  double change = 0;
  double size = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const double weight = before[i];
    change += (after[i] - weight) * (after[i] - weight);
    size += weight * weight;
  }
  return size > 0 && std::isfinite(change) ? std::sqrt(change / size) : 0;
}

/// The share of units or filters that give one value everywhere in [rows, units, pixels…].
double dead_share(const Tensor& outputs) {
  const auto units = static_cast<std::size_t>(outputs.shape[1]);
  const std::size_t pixels = outputs.values.size() / outputs.shape[0] / units;
  double dead = 0;
  for (std::size_t unit = 0; unit < units; ++unit) {
    const float first = outputs.values[unit * pixels];
    bool same = true;
    for (std::size_t at = unit * pixels; same && at < outputs.values.size(); at += units * pixels) {
      same = std::all_of(&outputs.values[at], &outputs.values[at] + pixels,
                         [&](float value) { return value == first; });
    }
    dead += same ? 1 : 0;
  }
  return dead / static_cast<double>(units);
}

}  // namespace

std::vector<double> equal_bins(std::span<const float> values, float low, float high) {
  constexpr int bins = 32;
  const double scale = high > low ? bins / (static_cast<double>(high) - low) : 0;
  std::vector<double> histogram(bins);
  for (const double value : values) {
    const double bin = (value - low) * scale;
    ++histogram[bin >= 0 && bin < bins ? static_cast<int>(bin) : bins - 1];
  }
  return histogram;
}

std::vector<LayerStatistics> layer_statistics(Training& training, int member) {
  const TrainingData& data = training.data();
  Network& network = training.model().network(member);
  const double affordable = 1e8 / row_cost(network.graph().plan);
  const std::vector<Tensor> outputs = network.activations(
      data.examples, spread_sample(data.setup.split.train, std::clamp(affordable, 16.0, 256.0)));
  const std::vector<Tensor> before = network.tensors();
  const std::vector<Tensor> after = training.ensemble().members().at(member)->preview_step();

  std::vector<LayerStatistics> layers;
  for (const LayerPlan* layer : all_layers(network.graph().plan)) {
    const auto weights = std::ranges::find(before, layer->name() + ".weight", &Tensor::name);
    if (weights == before.end()) continue;
    LayerStatistics& statistics = layers.emplace_back();
    statistics.layer = layer->path[0];
    if (layer->path.size() > 1)
      statistics.inner.emplace(layer->path.begin() + 1, layer->path.end());
    add_histogram(statistics, weights->values);
    statistics.update_ratio = update_ratio(weights->values, after[weights - before.begin()].values);
    statistics.dead = dead_share(*std::ranges::find(outputs, layer->name(), &Tensor::name));
  }
  return layers;
}

std::unique_ptr<Shuffler> begin_importance(Training& training, Model& model) {
  const TrainingData& data = training.data();
  const auto sample = [&](double most) {
    const std::vector<Row> rows = spread_sample(data.rows_of(Part::validation), most);
    AnsweredRows answered{FeatureSource(model.encoder(), data.source).table(rows)};
    const std::size_t outputs = data.examples.targets.size() / data.examples.count;
    for (const Row row : rows) {
      if (!data.examples.classes.empty()) answered.classes.push_back(data.examples.classes[row]);
      const auto own = data.examples.targets.subspan(row * outputs, outputs);
      answered.targets.insert(answered.targets.end(), own.begin(), own.end());
    }
    return answered;
  };
  // Without validation rows no member answers for them, and `sample` refuses.
  return std::make_unique<Shuffler>(model, training.evaluator().answering(Part::validation),
                                    sample);
}

std::vector<Importance> permutation_importance(Training& training) {
  const std::unique_ptr<Shuffler> shuffler = begin_importance(training, training.model());
  while (shuffler->step()) {
  }
  return shuffler->take();
}

Calibration calibration_of(Training& training, Part part, const std::optional<std::string>& label) {
  const Model& model = training.model();
  if (model.encoder().probability_names().empty()) {
    refuse(code::bad_argument, {"Calibration is for a model that predicts classes or labels."});
  }
  const std::optional<std::size_t> asked = asked_output(model.encoder(), {.label = label});
  return calibration_curve(training.evaluator().outcomes(part),
                           asked ? static_cast<int>(*asked) : model.decision().positive);
}

}  // namespace netling
