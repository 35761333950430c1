#include "compute/losses.h"

#include "compute/maths.h"
#include "compute/row_lanes.h"

namespace netling {
namespace {

using simd::Vec;

struct LossAndSlope {
  Vec loss;
  Vec slope;
};

/// weight × value, and 0 for the padding rows, whatever they hold.
Vec weighted(Vec weight, Vec value) { return simd::keep(weight != 0, weight * value); }

/// A loss that takes each output by itself.
template <class Function>
float sum_over_outputs(const LossInput input, Function function) {
  Vec total{};
  for (int row = 0; row < input.rows; row += lanes) {
    const Vec weight = simd::load(input.weights + row);
    const RowLanes outputs{input.outputs.from(row)};
    const RowLanes gradient{input.gradient.from(row)};
    for (int column = 0; column < input.columns; ++column) {
      const auto [loss, slope] =
          function(outputs.get(column), simd::load(input.targets.row(column) + row));
      gradient.set(column, weight * slope);
      total += weighted(weight, loss);
    }
  }
  return simd::sum(total);
}

}  // namespace

float squared_error(const LossInput& input) {
  return sum_over_outputs(input, [](Vec output, Vec target) {
    const Vec error = output - target;
    return LossAndSlope{error * error, 2 * error};
  });
}

float absolute_error(const LossInput& input) {
  return sum_over_outputs(input, [](Vec output, Vec target) {
    return LossAndSlope{simd::abs(output - target), simd::sign(output - target)};
  });
}

float huber(const LossInput& input) {
  return sum_over_outputs(input, [delta = simd::splat(input.delta)](Vec output, Vec target) {
    const Vec error = output - target;
    const Vec clipped = simd::min(simd::max(error, -delta), delta);
    return LossAndSlope{clipped * (error - 0.5F * clipped), clipped};
  });
}

float binary_cross_entropy(const LossInput& input) {
  return sum_over_outputs(input, [](Vec sum, Vec target) {
    const Vec small = simd::exp(-simd::abs(sum));
    const Vec probability = (sum < 0 ? small : simd::splat(1)) / (1 + small);
    return LossAndSlope{simd::max(sum, Vec{}) - sum * target + simd::log1p_to_one(small),
                        probability - target};
  });
}

float poisson(const LossInput& input) {
  return sum_over_outputs(input, [](Vec sum, Vec target) {
    const Vec error = simd::exp(sum) - target;
    const Vec log_target = simd::log(target > 0 ? target : simd::splat(1));
    return LossAndSlope{error - target * (sum - log_target), error};
  });
}

float cross_entropy(const LossInput& input) {
  Vec total{};
  for (int row = 0; row < input.rows; row += lanes) {
    const Vec weight = simd::load(input.weights + row);
    const RowLanes sums{input.outputs.from(row)};
    const RowLanes gradient{input.gradient.from(row)};
    const Vec largest = sums.largest(input.columns);
    const Vec power_sum = exponentiate(sums, largest, gradient, input.columns);
    const Vec log_sum = simd::log(power_sum);
    const Vec share = 1 / power_sum;
    Vec loss{};
    for (int column = 0; column < input.columns; ++column) {
      const Vec target = simd::load(input.targets.row(column) + row);
      loss += target * (log_sum - (sums.get(column) - largest));
      gradient.set(column, weight * (gradient.get(column) * share - target));
    }
    total += weighted(weight, loss);
  }
  return simd::sum(total);
}

}  // namespace netling
