#include "metrics/curve.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace netling {
namespace {

/// A radix sort. Every report sorts all rows once per class, which with std::sort would cost a
/// short run several percent of its time.
void sort_keys(std::vector<std::uint32_t>& keys) {
  std::vector<std::uint32_t> sorted(keys.size());
  for (int shift = 0; shift < 32; shift += 8) {
    std::array<std::uint32_t, 256> starts{};
    for (const std::uint32_t key : keys) ++starts[(key >> shift) & 255];
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) total += std::exchange(start, total);
    for (const std::uint32_t key : keys) sorted[starts[(key >> shift) & 255]++] = key;
    keys.swap(sorted);
  }
}

}  // namespace

Curve::Curve(const Outcomes& outcomes, int label) {
  // Floats that are not negative order as their bits do. That frees the sign bit, and a key is
  // the probability's other bits followed by whether the row is of the class.
  const Predictions& predicted = outcomes.predicted;
  std::vector<std::uint32_t> keys(predicted.count);
  for (std::size_t row = 0; row < keys.size(); ++row) {
    const float probability = predicted.probabilities[row * predicted.width + label];
    keys[row] = std::bit_cast<std::uint32_t>(probability) << 1 |
                static_cast<std::uint32_t>(outcomes.classes[row] == label);
  }
  sort_keys(keys);

  Point point{std::nextafter(1.0F, 2.0F), 0, 0};
  points_.reserve(keys.size() + 1);
  points_.push_back(point);
  for (std::size_t left = keys.size(); left-- > 0;) {
    point.true_positives += keys[left] & 1;
    point.false_positives += ~keys[left] & 1;
    if (left > 0 && keys[left - 1] >> 1 == keys[left] >> 1) continue;
    point.threshold = std::bit_cast<float>(keys[left] >> 1);
    points_.push_back(point);
  }
}

double Curve::auc() const {
  double area = 0;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const double width = points_[i].false_positives - points_[i - 1].false_positives;
    area += width * (points_[i].true_positives + points_[i - 1].true_positives) / 2;
  }
  return area / positives() / negatives();
}

double Curve::average_precision() const {
  double sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    sum += (points_[i].true_positives - points_[i - 1].true_positives) * points_[i].precision();
  }
  return sum / positives();
}

float Curve::best_threshold() const {
  const auto half_f1 = [&](const Point& point) {
    return point.true_positives / (point.called() + positives());
  };
  const auto best = std::ranges::max_element(points_, {}, half_f1);
  if (best + 1 == points_.end()) return best->threshold;
  const float next = (best + 1)->threshold;
  const float halfway = (best->threshold + next) / 2;
  return halfway > next ? halfway : best->threshold;
}

Curves Curve::thinned(int most) const {
  Curves curves;
  double travelled = -1;
  for (const Point& point : points_) {
    const double recall = point.true_positives / std::max<double>(positives(), 1);
    const double rate = point.false_positives / std::max<double>(negatives(), 1);
    const bool skip = std::ssize(points_) > most && recall + rate - travelled < 2.0 / most;
    if (skip && &point != &points_.back()) continue;
    travelled = recall + rate;
    curves.threshold.push_back(point.threshold);
    curves.true_positives.push_back(point.true_positives);
    curves.false_positives.push_back(point.false_positives);
    curves.recall.push_back(recall);
    curves.false_positive_rate.push_back(rate);
    curves.precision.push_back(point.precision());
  }
  return curves;
}

}  // namespace netling
