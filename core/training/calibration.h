#pragma once

#include "metrics/outcomes.h"

namespace netling {

/// The temperature that gives held-out rows their least log loss, or 1 where the gain is too small
/// to tell from chance. Only `is_average` may be made surer: averaging makes answers less sure than
/// their members were trained to be. `outputs` is the size of the output layer.
float best_temperature(const Outcomes& outcomes, int outputs, bool is_average);

}  // namespace netling
