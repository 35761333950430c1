#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/fields.h"
#include "data/dataset.h"
#include "data/encoder.h"
#include "data/predictions_csv.h"
#include "metrics/outcomes.h"

// Conformal intervals. A row's interval is its prediction ± a quantile × its scale. The scale is
// the size of error to expect there, and the quantiles are of error ÷ scale on held-out rows.
namespace netling {

/// That of scored files and of the report.
inline constexpr double usual_level = 0.9;

/// How one column, or the prediction itself, changes the scale.
struct ScaleFactor {
  std::optional<std::string> column;  ///< Absent for the prediction.
  /// A number's bin counts the edges that lie below it. A missing one is in the bin of its fill.
  std::vector<double> edges;
  /// For a category: these have a bin each, and one more is for all the others.
  std::optional<std::vector<std::string>> categories;
  std::vector<double> factors;  ///< One for each bin.
  NETLING_FIELDS(column, edges, categories, factors)
};

struct TargetIntervals {
  double scale = 0;  ///< Before its factors.
  std::vector<ScaleFactor> factors;
  /// Of n quantiles, the first k cover at least k / n of the held-out rows.
  std::vector<double> quantiles;
  NETLING_FIELDS(scale, factors, quantiles)
};

/// [row][target], as the values of Predictions.
struct Bounds {
  std::vector<double> low;
  std::vector<double> high;
};

struct Intervals {
  double rows = 0;   ///< The held-out rows that they come from,
  double cases = 0;  ///< and how many separate cases those are worth.
  std::vector<TargetIntervals> targets;
  NETLING_FIELDS(rows, cases, targets)

  /// With n cases, nothing can be said of more than n in n + 1.
  [[nodiscard]] double highest_level() const { return cases / (cases + 1); }
  /// Whether they are whole, and can be used with this encoder.
  [[nodiscard]] bool suits(const Encoder& encoder) const;
  /// Around the predictions for `rows` of `data`. `level` is at most highest_level().
  [[nodiscard]] Bounds around(const Predictions& predictions, const Encoder& encoder,
                              const Dataset& data, std::span<const Row> rows, double level) const;
};

/// Refuses a level that is no share, a model without `intervals`, and a level above their highest.
void check_level(double level, const Intervals* intervals, const Encoder& encoder);

/// For a scored file: `low` and `high`, or those with each target's name.
std::vector<AddedColumn> bound_columns(const Bounds& bounds, std::span<const std::string> targets);

struct Feature;

/// The bin of each of a FeatureColumn's values or, without a feature, of each prediction.
std::vector<int> bins_of(const ScaleFactor& factor, const Feature* feature,
                         std::span<const double> values);

}  // namespace netling
