#pragma once

#include <cstdint>
#include <vector>

#include "common/fields.h"
#include "metrics/outcomes.h"

namespace netling {

/// ROC and precision-recall points for one class against the rest, by falling threshold.
struct Curves {
  std::vector<double> threshold;
  std::vector<double> true_positives;
  std::vector<double> false_positives;
  std::vector<double> recall;
  std::vector<double> false_positive_rate;
  std::vector<double> precision;
  NETLING_FIELDS(threshold, true_positives, false_positives, recall, false_positive_rate, precision)
};

/// One class against the rest at every threshold: the ROC and precision-recall curves.
class Curve {
 public:
  /// Takes time in proportion to the rows.
  Curve(const Outcomes& outcomes, int label);

  [[nodiscard]] std::uint32_t positives() const { return points_.back().true_positives; }
  [[nodiscard]] std::uint32_t negatives() const { return points_.back().false_positives; }

  /// The area under the ROC curve, by trapezoids. It needs positives and negatives.
  [[nodiscard]] double auc() const;

  /// Σ (recallᵢ − recallᵢ₋₁) · precisionᵢ, without interpolation. It needs positives.
  [[nodiscard]] double average_precision() const;

  /// The threshold with the highest F1, halfway between two rows' probabilities. It needs
  /// positives.
  [[nodiscard]] float best_threshold() const;

  /// About `most` points, evenly along the ROC curve.
  [[nodiscard]] Curves thinned(int most = 1000) const;

 private:
  friend class ClassRanks;
  Curve() = default;

  /// The counts when rows at `threshold` and above are called positive.
  struct Point {
    float threshold;
    std::uint32_t true_positives;
    std::uint32_t false_positives;

    [[nodiscard]] double called() const { return true_positives + false_positives; }
    [[nodiscard]] double precision() const { return called() > 0 ? true_positives / called() : 1; }
  };

  /// By falling threshold. The first is just above 1 and calls no row positive.
  std::vector<Point> points_;
};

}  // namespace netling
