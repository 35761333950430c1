#pragma once

#include <vector>

#include "common/fields.h"
#include "metrics/outcomes.h"

namespace netling {

/// The rows whose probability lies in one tenth of the way from 0 to 1.
struct CalibrationBin {
  /// Their mean probability, and the share of them in which it came true.
  double predicted = 0;
  double observed = 0;
  /// Wilson's 95% interval around `observed`.
  double low = 0;
  double high = 0;
  double rows = 0;
  NETLING_FIELDS(predicted, observed, low, high, rows)
};

/// Whether probabilities mean what they say, as scikit-learn's `calibration_curve` with ten bins.
struct Calibration {
  /// Those that hold any row.
  std::vector<CalibrationBin> bins;
  /// The mean distance between `predicted` and `observed` over the rows: the expected calibration
  /// error.
  double error = 0;
  /// The mean squared error of the probabilities.
  double brier = 0;
  NETLING_FIELDS(bins, error, brier)
};

/// For one class or label. With -1, it is for the likeliest class of each row, or for all of
/// several labels together.
Calibration calibration_curve(const Outcomes& outcomes, int label);

}  // namespace netling
