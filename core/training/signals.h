#pragma once

#include <optional>
#include <vector>

#include "common/fields.h"
#include "training/training.h"

namespace netling {

/// What passes forward and backward through a layer, on a sample of the training rows.
struct LayerSignals {
  /// The index in the recipe's `layers`.
  int layer = 0;
  /// Only within a `residual` layer: the index in each list further in.
  std::optional<std::vector<int>> inner;
  /// The root mean square of the loss's gradient over its weights. With `mutation` it is 0.
  double gradient = 0;
  /// The length of the gradient over its biases.
  double speed = 0;
  /// That gradient itself: one number for each neuron or filter.
  std::vector<float> bias_gradients;
  /// The mean and the standard deviation of all its outputs.
  double mean = 0;
  double deviation = 0;
  /// The share of its outputs at which the activation is flat, or has under a fifth of its slope.
  double saturation = 0;
  /// Equal bins of its outputs from `min` to `max`.
  double min = 0;
  double max = 0;
  std::vector<double> histogram;
  NETLING_FIELDS(layer, inner, gradient, speed, bias_gradients, mean, deviation, saturation, min,
                 max, histogram)
};

/// Of each of a member's layers that has a matrix of weights. Where a layer has no activation and a
/// normalisation follows, the outputs are those of the normalisation. Nothing changes.
std::vector<LayerSignals> layer_signals(Training& training, int member);

}  // namespace netling
