#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/error.h"
#include "common/random.h"
#include "metrics/scores.h"
#include "training/run_state.h"
#include "training/sampling.h"

namespace netling {
namespace {

void add_histogram(Json& statistics, const std::vector<float>& weights) {
  constexpr int bins = 32;
  const auto [low, high] = std::ranges::minmax(weights);
  const double scale = high > low ? bins / (static_cast<double>(high) - low) : 0;
  std::vector<int> histogram(bins);
  for (const double weight : weights) {
    const double bin = (weight - low) * scale;
    ++histogram[bin >= 0 && bin < bins ? static_cast<int>(bin) : bins - 1];
  }
  statistics["min"] = low;
  statistics["max"] = high;
  statistics["histogram"] = histogram;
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

std::vector<float> Run::inputs(Part part, std::span<const Row> rows) const {
  const Encoded& encoded = state_->encoded_of(part);
  if (state_->data.kind() != Dataset::Kind::table) {
    refuse(code::bad_argument, {"Only a table has encoded inputs. Other rows enter as they are."});
  }
  for (const Row row : rows) {
    if (row >= encoded.count) refuse(code::bad_argument, {"Row ", row, " is not in the data."});
  }
  return unpack_inputs(encoded, rows);
}

Json Run::statistics() {
  State& run = *state_;
  run.take_up_edits();
  Network& network = run.model.network();
  const std::vector<Row> sample =
      spread_sample(run.setup.split.train, std::clamp(1e8 / run.cost, 16.0, 256.0));
  const std::vector<Tensor> outputs = network.activations(run.examples, sample);

  // The next step is taken and undone, to see how far it moves each layer.
  const std::vector<Tensor> before = network.tensors();
  Trainer::Snapshot snapshot;
  run.trainer->save(snapshot);
  run.trainer->advance(1);
  const std::vector<Tensor> after = network.tensors();
  run.trainer->restore(snapshot);

  Json layers = Json::array();
  for (std::size_t layer = 0; layer < outputs.size(); ++layer) {
    const auto weights =
        std::ranges::find(before, join({"layers.", layer, ".weight"}), &Tensor::name);
    if (weights == before.end()) continue;
    Json& statistics = layers[layers.size()];
    statistics["layer"] = layer;
    add_histogram(statistics, weights->values);
    statistics["updateRatio"] =
        update_ratio(weights->values, after[weights - before.begin()].values);
    statistics["dead"] = dead_share(outputs[layer]);
  }
  return layers;
}

Json Run::importance() {
  constexpr int repeats = 5;
  State& run = *state_;
  run.take_up_edits();
  const Encoder& encoder = run.setup.encoder;
  const std::vector<std::string> columns = encoder.columns();
  if (columns.empty()) refuse(code::bad_argument, {"Importance is for the columns of a table."});

  // A sample of the validation rows, sized so that all shuffles take about a second.
  const double affordable = 2e10 / (run.cost * repeats * static_cast<double>(columns.size()));
  const std::vector<Row> sample =
      spread_sample(run.rows_of(Part::validation), std::clamp(affordable, 100.0, 5000.0));
  const auto outputs = static_cast<std::size_t>(run.model.network().output_size());
  std::vector<std::int32_t> classes;
  std::vector<float> targets;
  for (const Row row : sample) {
    if (encoder.task() == Task::classification) {
      classes.push_back(run.examples.classes[row]);
    } else {
      const auto own = run.examples.targets.subspan(row * outputs, outputs);
      targets.insert(targets.end(), own.begin(), own.end());
    }
  }
  std::vector<Row> rows(sample.size());
  std::iota(rows.begin(), rows.end(), Row{0});
  std::vector<float> answers(rows.size() * outputs);
  const Encoder::Swap swap = encoder.swapper(run.data, sample);
  const auto loss = [&](int column, const std::vector<Row>& donors) {
    Examples examples = swap(column, donors);
    examples.classes = classes;
    examples.targets = targets;
    return run.model.network().evaluate(examples, rows, answers);
  };

  const double unshuffled = loss(0, sample);
  Json ranked = Json::array();
  for (int column = 0; column < std::ssize(columns); ++column) {
    Random random(recipe()["seed"], Stream::importance, column);
    std::vector<Row> shuffled = sample;
    Json rises;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      random.shuffle(std::span(shuffled));
      rises.push_back(loss(column, shuffled) - unshuffled);
    }
    swap(column, sample);
    Json entry = fold_scores(rises);
    entry.erase("each");
    entry["column"] = columns[column];
    ranked.push_back(std::move(entry));
  }
  return rank_by(ranked, [](const Json& entry) { return -entry["mean"].get<double>(); });
}

}  // namespace netling
