#include "training/overview_fit.h"

#include <algorithm>
#include <cmath>

#include "data/distinct.h"
#include "data/encoding/state.h"
#include "data/reading/numbers.h"
#include "data/table.h"

namespace netling {
namespace {

std::optional<std::string> name_if_any(const Dataset& data) {
  return data.name().empty() ? std::nullopt : std::optional(data.name());
}

/// A chart needs no more digits.
double for_chart(double number) {
  return std::isfinite(number) ? plain_number(number_text(number, 4)) : no_number;
}

std::vector<LossPoint> thinned_history(const std::vector<HistoryPoint>& points) {
  constexpr std::size_t most = 120;
  std::vector<LossPoint> thinned;
  HistoryPoint merged;
  for (std::size_t at = 0; at < points.size(); ++at) {
    HistoryPoint point = points[at];
    point.fill_from(merged);
    merged = point;
    const bool ends_stretch = (at + 1) * most / points.size() != at * most / points.size();
    if (at > 0 && !ends_stretch) continue;
    thinned.push_back(
        {for_chart(point.epoch), for_chart(point.loss), for_chart(point.validation_loss)});
    merged = {};
  }
  return thinned;
}

FitGrid fit_grid(const Outcomes& outcomes, std::size_t target, const std::string& name) {
  constexpr std::size_t side = 32;
  const std::size_t width = outcomes.predicted.width;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (std::size_t at = target; at < outcomes.values.size(); at += width) {
    least = std::min({least, outcomes.values[at], outcomes.predicted.values[at]});
    most = std::max({most, outcomes.values[at], outcomes.predicted.values[at]});
  }
  // Round ends give away no row's value.
  const double unit = std::pow(10, std::floor(std::log10(most > least ? (most - least) / 4 : 1)));
  FitGrid grid{name, unit * std::floor(least / unit - 0.01), unit * std::ceil(most / unit + 0.01),
               std::vector(side, std::vector<double>(side))};
  const auto square = [&](double value) {
    const double place = (value - grid.min) / (grid.max - grid.min) * side;
    return place > 0 ? static_cast<std::size_t>(std::min(place, side - 1.0)) : 0;
  };
  for (std::size_t at = target; at < outcomes.values.size(); at += width) {
    ++grid.counts[square(outcomes.values[at])][square(outcomes.predicted.values[at])];
  }
  return grid;
}

/// How bad one row's answer is, or 0 if it is right.
double badness(const Outcomes& outcomes, std::size_t row, const Encoder& encoder) {
  const Predictions& predicted = outcomes.predicted;
  const std::size_t first = row * predicted.width;
  if (!outcomes.classes.empty()) {
    if (predicted.classes[row] == outcomes.classes[row]) return 0;
    return 2.0 - predicted.probabilities[first + outcomes.classes[row]];
  }
  double sum = 0;
  for (std::size_t at = first; at < first + predicted.width; ++at) {
    const double error = std::abs(predicted.values[at] - outcomes.values[at]);
    sum += predicted.probabilities.empty()
               ? error / encoder.state().targets[at - first].scaling.scale
               : error * std::abs(predicted.probabilities[at] - outcomes.values[at]);
  }
  return sum;
}

std::vector<Mistake> worst_mistakes(const Outcomes& outcomes, const Encoder& encoder) {
  constexpr std::size_t most = 12;
  const Predictions& predicted = outcomes.predicted;
  std::vector<double> keys(outcomes.rows.size());
  for (std::size_t row = 0; row < keys.size(); ++row) keys[row] = -badness(outcomes, row, encoder);
  std::vector<Mistake> mistakes;
  for (const Row row : rising_order(keys)) {
    if (keys[row] == 0 || mistakes.size() == most) break;
    Mistake& mistake = mistakes.emplace_back();
    mistake.row = outcomes.rows[row];
    if (outcomes.classes.empty()) {
      const auto own = std::span(predicted.values).subspan(row * predicted.width, predicted.width);
      mistake.predicted.assign(own.begin(), own.end());
    } else {
      mistake.predicted.push_back(predicted.classes[row]);
      mistake.probability =
          for_chart(predicted.probabilities[row * predicted.width + predicted.classes[row]]);
    }
  }
  return mistakes;
}

void add_charts(Overview& overview, const Outcomes& outcomes, const Model& model) {
  constexpr std::size_t most_grids = 4;
  constexpr std::size_t most_targets_of_mistakes = 50;
  const std::vector<std::string>& targets = model.encoder().targets();
  const int positive = model.decision().positive;
  if (outcomes.predicted.probabilities.empty()) {
    for (std::size_t at = 0; at < std::min(targets.size(), most_grids); ++at) {
      overview.fits.push_back(fit_grid(outcomes, at, targets[at]));
    }
  } else {
    overview.calibration = calibration_curve(outcomes, positive);
  }
  if (positive >= 0) {
    const Curve curve(outcomes, positive);
    if (curve.positives() > 0 && curve.negatives() > 0) overview.curves = curve.thinned(100);
  }
  if (targets.size() <= most_targets_of_mistakes) {
    overview.mistakes = worst_mistakes(outcomes, model.encoder());
  }
}

}  // namespace

Overview make_overview(Training& training, const Report& report) {
  const TrainingData& data = training.data();
  Overview overview;
  overview.name = name_if_any(data.source);
  overview.rows = static_cast<double>(data.source.rows());
  if (data.setup.separate_test) {
    overview.test_name = name_if_any(data.source_of(Part::test));
    overview.test_rows = static_cast<double>(data.source_of(Part::test).rows());
  }
  if (data.source.kind() == Dataset::Kind::table) {
    for (const Column& column : data.source.table().columns) {
      overview.columns.push_back({column.name, type_name(column.type),
                                  static_cast<double>(column.missing),
                                  static_cast<double>(column.distinct)});
    }
  }
  overview.history = thinned_history(training.ensemble().history());

  const Task task = data.setup.encoder.task();
  if (task == Task::classification || task == Task::regression || task == Task::multi_label) {
    const Part part = report.judged_part();
    const Measure sampled = report.scores(part)->sampled;
    auto limit = static_cast<std::size_t>(sampled.is_defined() ? sampled.value : 0);
    if (const std::size_t most = training.evaluator().most_held_rows(); most > 0)
      limit = limit > 0 ? std::min(limit, most) : most;
    add_charts(overview, training.evaluator().outcomes(part, limit), training.model());
  }
  return overview;
}

}  // namespace netling
