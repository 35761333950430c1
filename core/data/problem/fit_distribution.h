#pragma once

#include <span>

#include "data/encoding/features.h"
#include "data/problem/state.h"

namespace netling {

/// Gives the numbers among `features`, which follow the problem's plans, their distribution in the
/// `train` rows. A forecast's time and dates get none: their later values lie past every bin, and
/// only a plain input carries a trend on.
void fit_distributions(const Problem::State& problem, std::span<const Row> train,
                       std::span<Feature> features);

}  // namespace netling
