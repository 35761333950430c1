#include "model/intervals.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/encoding/feature_rows.h"
#include "data/encoding/state.h"

namespace netling {
namespace {

/// The index of the feature that a factor is about, or -1 if the encoder has none like it.
int feature_of(const ScaleFactor& factor, const Encoder& encoder) {
  const std::vector<Feature>& features = encoder.state().features;
  const auto found = std::ranges::find(features, factor.column, &Feature::name);
  const bool fits = found != features.end() &&
                    (found->type == ColumnType::category) == factor.categories.has_value();
  return fits ? static_cast<int>(found - features.begin()) : -1;
}

/// For each row, of one target.
std::vector<double> scales_of(const TargetIntervals& target, std::span<const double> predicted,
                              const Encoder& encoder, FeatureSource& source,
                              std::span<const Row> rows) {
  std::vector<double> scales(rows.size(), target.scale);
  for (const ScaleFactor& factor : target.factors) {
    std::vector<int> bins;
    if (!factor.column) {
      bins = bins_of(factor, nullptr, predicted);
    } else if (const int index = feature_of(factor, encoder); index >= 0) {  // a refit may drop one
      bins = bins_of(factor, &encoder.state().features[index], source.column(index, rows).values);
    }
    for (std::size_t row = 0; row < bins.size(); ++row) scales[row] *= factor.factors[bins[row]];
  }
  return scales;
}

}  // namespace

std::vector<int> bins_of(const ScaleFactor& factor, const Feature* feature,
                         std::span<const double> values) {
  std::vector<int> bins;
  bins.reserve(values.size());
  if (!factor.categories) {
    for (const double value : values) {
      const double number = std::isnan(value) && feature != nullptr ? feature->fill : value;
      bins.push_back(
          static_cast<int>(std::ranges::lower_bound(factor.edges, number) - factor.edges.begin()));
    }
    return bins;
  }
  const std::vector<std::string>& named = *factor.categories;
  std::vector<int> by_code;
  by_code.reserve(feature->categories.size());
  for (const std::string& category : feature->categories) {
    by_code.push_back(static_cast<int>(std::ranges::find(named, category) - named.begin()));
  }
  for (const double code : values) {
    bins.push_back(code >= 0 ? by_code[static_cast<std::size_t>(code)]
                             : static_cast<int>(named.size()));
  }
  return bins;
}

bool Intervals::suits(const Encoder& encoder) const {
  const auto is_size = [](double number) { return number >= 0 && std::isfinite(number); };
  const auto is_whole = [&](const ScaleFactor& factor) {
    const std::size_t cuts = factor.categories ? factor.categories->size() : factor.edges.size();
    return factor.factors.size() == cuts + 1 && std::ranges::all_of(factor.factors, is_size) &&
           std::ranges::is_sorted(factor.edges) && (factor.column || !factor.categories);
  };
  return encoder.task() == Task::regression && targets.size() == encoder.targets().size() &&
         cases > 0 && std::ranges::all_of(targets, [&](const TargetIntervals& target) {
           return is_size(target.scale) && !target.quantiles.empty() &&
                  std::ranges::all_of(target.quantiles, is_size) &&
                  std::ranges::all_of(target.factors, is_whole);
         });
}

Bounds Intervals::around(const Predictions& predictions, const Encoder& encoder,
                         const Dataset& data, std::span<const Row> rows, double level) const {
  const std::size_t width = targets.size();
  Bounds bounds{predictions.values, predictions.values};
  FeatureSource source(encoder, data);
  std::vector<double> predicted(rows.size());
  for (std::size_t at = 0; at < width; ++at) {
    const std::vector<double>& quantiles = targets[at].quantiles;
    // The new row is one more case, whose error could be the largest.
    const auto count = static_cast<double>(quantiles.size());
    const double rank = std::clamp(std::ceil(count * level / highest_level() - 1e-9), 1.0, count);
    const double quantile = quantiles[static_cast<std::size_t>(rank) - 1];
    const bool is_amount = encoder.state().targets[at].scaling.min >= 0;

    for (std::size_t row = 0; row < rows.size(); ++row)
      predicted[row] = bounds.low[row * width + at];
    const std::vector<double> scales = scales_of(targets[at], predicted, encoder, source, rows);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      double& low = bounds.low[row * width + at];
      low -= quantile * scales[row];
      if (is_amount) low = std::max(low, std::min(predicted[row], 0.0));
      bounds.high[row * width + at] += quantile * scales[row];
    }
  }
  return bounds;
}

std::vector<AddedColumn> bound_columns(const Bounds& bounds, std::span<const std::string> targets) {
  std::vector<AddedColumn> columns;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    const auto add = [&](const char* name, const std::vector<double>& all) {
      AddedColumn& column = columns.emplace_back();
      column.name = targets.size() == 1 ? name : join({name, "_", targets[target]});
      for (std::size_t at = target; at < all.size(); at += targets.size())
        column.values.push_back(all[at]);
    };
    add("low", bounds.low);
    add("high", bounds.high);
  }
  return columns;
}

void check_level(double level, const Intervals* intervals, const Encoder& encoder) {
  const auto refuse_level = [](TextParts problem, TextParts remedy) {
    refuse(code::bad_argument, problem, remedy, {"options.interval"});
  };
  if (!(level > 0 && level < 1)) {
    refuse_level({"An interval's level is a share between 0 and 1, not ", level, "."},
                 {"For 90%, give 0.9."});
  }
  if (encoder.task() != Task::regression) {
    refuse_level({"Intervals are for a model that predicts numbers."},
                 {"Leave the option out. The probabilities say how sure this one is."});
  }
  if (intervals == nullptr) {
    refuse_level({"This model has no intervals: it held no rows out, its weights were edited, or "
                  "its file is of version 1."},
                 {"Train it again, with validation rows."});
  }
  if (level > intervals->highest_level()) {
    refuse_level({"The intervals come from ",
                  counted(static_cast<std::size_t>(intervals->rows), "held-out row"),
                  intervals->cases < intervals->rows ? " in a few groups" : "",
                  ", which is too few for a level of ", level, "."},
                 {"Ask for at most ", std::floor(1e4 * intervals->highest_level()) / 1e4,
                  ", or train on more rows."});
  }
}

}  // namespace netling
