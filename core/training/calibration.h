#pragma once

#include "metrics/outcomes.h"

namespace netling {

/// The temperature that gives held-out rows their least log loss, or 1 where the gain is too small
/// to tell from chance. Only `is_average` may be made surer: averaging makes answers less sure than
/// their members were trained to be.
float best_temperature(const Outcomes& outcomes, bool is_average);

}  // namespace netling
