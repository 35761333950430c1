#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/fields.h"
#include "explanation/importance.h"
#include "metrics/calibration_curve.h"
#include "training/training.h"

namespace netling {

/// For judging a layer's health.
struct LayerStatistics {
  /// The index in the recipe's `layers`.
  int layer = 0;
  /// Only within a `residual` layer: the index in each list further in.
  std::optional<std::vector<int>> inner;
  /// Equal bins of the weights from `min` to `max`.
  double min = 0;
  double max = 0;
  std::vector<double> histogram;
  /// The size of one step's update over the size of the weights.
  double update_ratio = 0;
  /// The share of units or filters whose output is the same for every sampled training row.
  double dead = 0;
  NETLING_FIELDS(layer, inner, min, max, histogram, update_ratio, dead)
};

/// How many values lie in each of 32 equal bins from `low` to `high`.
std::vector<double> equal_bins(std::span<const float> values, float low, float high);

/// Of each of a member's layers that has weights.
std::vector<LayerStatistics> layer_statistics(Training& training, int member);

/// Permutation importance on the validation rows. `model` is the one in training, or a copy of it.
std::unique_ptr<Shuffler> begin_importance(Training& training, Model& model);
/// The same at once, largest first.
std::vector<Importance> permutation_importance(Training& training);

/// For `label`, or by default as calibration_curve() chooses: of two classes, for the positive one.
Calibration calibration_of(Training& training, Part part, const std::optional<std::string>& label);

}  // namespace netling
