#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/examples.h"

namespace netling {

/// The nearest finite float32.
float finite_float(double number);

/// Brings a column's numbers to the size that a network learns best from.
struct Scaling {
  double min = 0;  ///< The range of the training rows, wild values aside.
  double max = 0;
  bool clips = false;
  double low = 0;   ///< With `clips`, a number below `low` is read as `min`,
  double high = 0;  ///< and one above `high` as `max`.
  double center = 0;
  double scale = 1;

  [[nodiscard]] double clipped(double number) const {
    if (!clips) return number;
    return number < low ? min : number > high ? max : number;
  }
  [[nodiscard]] float scaled(double number) const {
    return finite_float((clipped(number) - center) / scale);
  }
};

struct ScalingFit {
  Scaling scaling;
  double median = 0;
  double mean = 0;
  std::size_t missing = 0;
};

struct Range {
  double low = 0;
  double high = 0;
};

struct ScalingOptions {
  /// Gives mean 0 and deviation 1, as scikit-learn's StandardScaler does.
  bool standardize = false;
  bool clip = false;
  /// Many different far numbers are not wild. In a target they are the very cases to predict, such
  /// as large claims, and a network that trains on clipped ones can never answer them.
  bool keep_clusters = false;
  /// Clips to this in place of looking for wild values.
  std::optional<Range> range{};
};

/// True for -999 and 9999.9, which stand for "unknown".
bool is_code_of_nines(double number);

/// Fits on `rows` of `numbers`, passing over NaN.
ScalingFit fit_scaling(std::span<const double> numbers, std::span<const Row> rows,
                       const ScalingOptions& options);

/// The numbers of `rows` that are not NaN, or of all rows when there are no `rows`.
std::vector<double> present_numbers(std::span<const double> numbers,
                                    std::span<const Row> rows = {});

/// Reorders `numbers`, of which there is at least one.
double median_of(std::span<double> numbers);

}  // namespace netling
