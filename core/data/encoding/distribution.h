#pragma once

#include <string>
#include <vector>

#include "data/encoding/scaling.h"
#include "data/inputs.h"

namespace netling {

/// How a column's numbers lie in the training rows, in its own units. Each number here is a value
/// that several rows have, or comes from the mean of several, so it gives no row away.
struct Distribution {
  static constexpr int most_quantiles = 128;
  static constexpr int most_exact = 64;

  double median = 0;
  double spread = 0;  ///< The interquartile range, or half the whole range where that is 0.
  /// False for two values or one, which a plain input already tells apart.
  bool is_embedded = false;
  std::vector<double> quantiles{};  ///< Rising. They cut the column's range into bins.
  std::vector<double> exact{};      ///< Rising. The target sets these apart from their neighbours.
};

/// How far rounding can move a scaled number that comes through float32, as in an exported model.
float rounding_tolerance(const Scaling& scaling, double number);

/// The distribution as a network sees it, through `scaling`.
NumberInput number_input(int place, const std::string& name, const Scaling& scaling,
                         const Distribution& distribution);

}  // namespace netling
