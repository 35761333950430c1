#pragma once

#include <optional>
#include <span>
#include <vector>

namespace netling {

/// Weights for background rows, which add up to 1, under which the mean of their `answers` is
/// `typical`. Of all such weights they are the nearest to equal, by entropy. Where that would take
/// very unequal ones, the mean only comes closer. Without `typical` they are equal.
std::vector<double> row_weights(std::span<const double> answers, std::optional<double> typical);

}  // namespace netling
