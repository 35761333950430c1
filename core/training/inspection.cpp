#include "training/inspection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "common/random.h"
#include "common/ranking.h"
#include "metrics/scores.h"
#include "training/sampling.h"

namespace netling {
namespace {

void add_histogram(LayerStatistics& statistics, const std::vector<float>& weights) {
  constexpr int bins = 32;
  const auto [low, high] = std::ranges::minmax(weights);
  const double scale = high > low ? bins / (static_cast<double>(high) - low) : 0;
  std::vector<double> histogram(bins);
  for (const double weight : weights) {
    const double bin = (weight - low) * scale;
    ++histogram[bin >= 0 && bin < bins ? static_cast<int>(bin) : bins - 1];
  }
  statistics.min = low;
  statistics.max = high;
  statistics.histogram = std::move(histogram);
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

std::vector<Importance> permutation_importance(Training& training) {
  constexpr int repeats = 5;
  const TrainingData& data = training.data();
  Model& model = training.model();
  const Answering how = training.evaluator().answering(Part::validation);
  const Encoder& encoder = model.encoder();
  const std::vector<std::string> columns = encoder.columns();
  if (columns.empty()) refuse(code::bad_argument, {"Importance is for the columns of a table."});

  // A sample of the validation rows, sized so that all shuffles take about a second.
  const std::vector<Row>& validation = data.rows_of(Part::validation);
  const double cost = row_cost(model.network().graph().plan) * how.count;
  const double affordable = 2e10 / (cost * repeats * static_cast<double>(columns.size()));
  const std::vector<Row> sample = spread_sample(validation, std::clamp(affordable, 100.0, 5000.0));
  const auto outputs = static_cast<std::size_t>(model.network().output_size());
  std::vector<std::int32_t> classes;
  std::vector<float> targets;
  for (const Row row : sample) {
    if (!data.examples.classes.empty()) {
      classes.push_back(data.examples.classes[row]);
    } else {
      const auto own = data.examples.targets.subspan(row * outputs, outputs);
      targets.insert(targets.end(), own.begin(), own.end());
    }
  }
  std::vector<Row> rows(sample.size());
  std::iota(rows.begin(), rows.end(), Row{0});
  const Encoder::Swap swap = encoder.swapper(data.source, sample);
  const auto loss = [&](int column, const std::vector<Row>& donors) {
    Examples examples = swap(column, donors);
    examples.classes = classes;
    examples.targets = targets;
    return model.loss(examples, rows, how);
  };

  const double unshuffled = loss(0, sample);
  std::vector<Importance> ranked;
  for (int column = 0; column < std::ssize(columns); ++column) {
    Random random(model.settings().seed, Stream::importance, column);
    std::vector<Row> shuffled = sample;
    std::array<double, repeats> rises{};
    for (double& rise : rises) {
      random.shuffle(std::span(shuffled));
      rise = loss(column, shuffled) - unshuffled;
    }
    swap(column, sample);
    const auto [mean, deviation] = spread_of(rises);
    ranked.push_back({columns[column], mean, deviation});
  }
  return ranked_by(std::move(ranked), [](const Importance& one) { return -one.mean; });
}

}  // namespace netling
