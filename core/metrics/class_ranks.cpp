#include "metrics/class_ranks.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace netling {
namespace {

/// The place of the last level that is not above `value`. It has no branch to mispredict.
std::size_t level_under(std::span<const float> levels, float value) {
  std::size_t first = 0;
  for (std::size_t left = levels.size(); left > 1; left -= left / 2) {
    first += levels[first + left / 2] <= value ? left / 2 : 0;
  }
  return first;
}

}  // namespace

ClassRanks::ClassRanks(std::span<const float> own, std::span<const std::int32_t> classes, int width)
    : ranks_(width), rows_(static_cast<std::uint32_t>(own.size())) {
  for (std::size_t row = 0; row < own.size(); ++row)
    ranks_[classes[row]].levels.push_back(own[row]);
  for (auto& [levels, counts] : ranks_) {
    std::ranges::sort(levels);
    for (std::size_t at = 0; at < levels.size(); ++at) {
      if (at == 0 || levels[at] != levels[at - 1]) counts.emplace_back();
      ++counts.back().own;
    }
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    lowest_.push_back(levels.empty() ? HUGE_VALF : levels.front());
  }
}

void ClassRanks::add(const Outcomes& outcomes) {
  const std::size_t width = ranks_.size();
  for (std::size_t label = 0; label < width; ++label) {
    auto& [levels, counts] = ranks_[label];
    for (std::size_t row = 0; row < outcomes.classes.size(); ++row) {
      const float probability = outcomes.predicted.probabilities[row * width + label];
      if (probability < lowest_[label] || static_cast<std::size_t>(outcomes.classes[row]) == label)
        continue;
      const std::size_t level = level_under(levels, probability);
      ++(levels[level] == probability ? counts[level].tied : counts[level].above);
    }
  }
}

Curve ClassRanks::curve(int label) const {
  const auto& [levels, counts] = ranks_[label];
  Curve curve;
  Curve::Point point{std::nextafter(1.0F, 2.0F), 0, 0};
  curve.points_.push_back(point);
  for (std::size_t level = levels.size(); level-- > 0;) {
    point.threshold = std::nextafter(levels[level], 2.0F);
    point.false_positives += counts[level].above;
    curve.points_.push_back(point);
    point = {levels[level], point.true_positives + counts[level].own,
             point.false_positives + counts[level].tied};
    curve.points_.push_back(point);
  }
  curve.points_.push_back({0, point.true_positives, rows_ - point.true_positives});
  return curve;
}

}  // namespace netling
