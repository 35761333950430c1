#pragma once

#include <optional>
#include <span>

#include "data/encoding/scaling.h"
#include "data/problem/association.h"

// Far values are either slips or the very events to learn. The training rows tell which.
namespace netling {

/// For an input whose far values go with the target: a range to clip to that keeps them apart from
/// the ordinary ones, and keeps their sizes too where those matter. Otherwise nothing.
std::optional<Range> range_of_input(std::span<const double> numbers, const RowSample& train);

/// For a target whose far values go with one of the `inputs`: a range that holds them.
std::optional<Range> range_of_target(std::span<const double> numbers,
                                     std::span<const Variable> inputs, const RowSample& train);

}  // namespace netling
