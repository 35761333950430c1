#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/intervals.h"

namespace netling {

/// Something that errors may grow with, cut into bins: a column, or the prediction.
struct BinnedInput {
  /// `feature` is null for the prediction. `values` are a FeatureColumn's.
  BinnedInput(const Feature* feature, std::span<const double> values);

  ScaleFactor factor;  ///< Whose factors are all 1.
  std::vector<std::uint8_t> bins;
};

/// Learns where one target's errors are large, and takes the quantiles of error ÷ scale.
///
/// The scale is a product of steps along the inputs, found by boosting. Each row's quotient uses a
/// scale that was learnt without its fold, so it is as large as a new row's. `folds` has each row's
/// fold, from 0 to below `error_folds`.
TargetIntervals fit_error_scale(std::span<const double> errors, std::span<const BinnedInput> inputs,
                                std::span<const std::uint8_t> folds, std::size_t most_quantiles,
                                double most_work);

inline constexpr int error_folds = 4;

}  // namespace netling
