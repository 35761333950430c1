#pragma once

#include <span>
#include <vector>

#include "metrics/outcomes.h"

namespace netling {

/// The root mean square of the differences between a row's inputs and its reconstruction.
double rebuilding_error(std::span<const float> inputs, std::span<const float> outputs);

/// Adds one row's error and sums to the outcomes of the reconstruction task.
void add_rebuilt_row(Outcomes& outcomes, std::span<const float> inputs,
                     std::span<const float> outputs);

/// The least of `values` that `share` of them do not pass.
double value_at_share(std::vector<double> values, double share);

}  // namespace netling
