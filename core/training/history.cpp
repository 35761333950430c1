#include "training/history.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace netling {
namespace {

constexpr std::array history_values{&HistoryPoint::loss, &HistoryPoint::score,
                                    &HistoryPoint::validation_loss, &HistoryPoint::validation_score,
                                    &HistoryPoint::tried_loss};

}  // namespace

void HistoryPoint::fill_from(const HistoryPoint& earlier) {
  for (const auto value : history_values) {
    if (std::isnan(this->*value)) this->*value = earlier.*value;
  }
}

History::History(std::int64_t epochs) {
  while (static_cast<double>(epochs) < fewest_points * spacing_) spacing_ /= 2;
}

std::int64_t History::steps_to_point(std::int64_t epoch, std::int64_t done,
                                     std::int64_t steps_per_epoch) const {
  if (spacing_ >= 1) {
    const auto epochs = static_cast<std::int64_t>(spacing_);
    return (epochs - epoch % epochs) * steps_per_epoch - done;
  }
  const auto parts = static_cast<std::int64_t>(1 / spacing_);
  const std::int64_t next_part = done * parts / steps_per_epoch + 1;
  return (next_part * steps_per_epoch + parts - 1) / parts - done;
}

void History::add_steps(double loss, std::int64_t examples) {
  open_sum_ += loss * static_cast<double>(examples);
  open_examples_ += examples;
}

float History::open_loss() const {
  if (open_examples_ == 0) return HistoryPoint::unmeasured;
  return static_cast<float>(open_sum_ / static_cast<double>(open_examples_));
}

void History::add_point(HistoryPoint point) {
  open_sum_ = 0;
  open_examples_ = 0;
  if (!points_.empty() && points_.back().epoch == point.epoch) {
    point.fill_from(points_.back());
    points_.back() = point;
    return;
  }
  points_.push_back(point);
  if (points_.size() >= capacity) thin();
}

void History::thin() {
  for (std::size_t i = 0; i < points_.size() / 2; ++i) {
    const HistoryPoint earlier = points_[2 * i];
    HistoryPoint merged = points_[2 * i + 1];
    // With mutation the loss is the best so far, not a mean.
    if (std::isnan(merged.tried_loss)) merged.loss = earlier.loss / 2 + merged.loss / 2;
    merged.fill_from(earlier);
    points_[i] = merged;
  }
  points_.resize(points_.size() / 2);
  // Points are further apart than the spacing when an epoch has too few steps to divide.
  const double mean_gap = points_.back().epoch / static_cast<double>(points_.size());
  while (spacing_ * 1.5 < mean_gap) spacing_ *= 2;
}

void History::rewind(double epoch) {
  while (!points_.empty() && points_.back().epoch > epoch) points_.pop_back();
  open_sum_ = 0;
  open_examples_ = 0;
}

History::Stored History::store() const {
  Stored stored{spacing_, open_sum_, open_examples_};
  for (const HistoryPoint& point : points_) {
    std::vector<std::optional<double>>& numbers = stored.points.emplace_back();
    numbers.emplace_back(point.epoch);
    for (const auto value : history_values) {
      numbers.emplace_back();
      if (std::isfinite(point.*value)) numbers.back() = point.*value;
    }
  }
  return stored;
}

void History::resume(const Stored& stored) {
  spacing_ = stored.spacing > 0 ? std::clamp(stored.spacing, 0x1p-10, 0x1p30) : 1;
  open_sum_ = stored.open_sum;
  open_examples_ = stored.open_examples;
  points_.clear();
  for (std::vector<std::optional<double>> numbers : stored.points) {
    numbers.resize(1 + history_values.size());
    HistoryPoint& point = points_.emplace_back();
    point.epoch = std::clamp(numbers[0].value_or(0), 0.0, 0x1p30);
    for (std::size_t i = 0; i < history_values.size(); ++i) {
      point.*history_values[i] =
          static_cast<float>(numbers[i + 1].value_or(HistoryPoint::unmeasured));
    }
  }
}

std::vector<HistoryPoint> mean_curves(std::span<const std::vector<HistoryPoint>> members) {
  const auto end = [](const std::vector<HistoryPoint>& points) {
    return points.empty() ? 0 : points.back().epoch;
  };
  std::vector<HistoryPoint> mean = *std::ranges::max_element(members, {}, end);
  std::vector<HistoryPoint> latest(members.size());
  std::vector<std::size_t> next(members.size());
  for (HistoryPoint& point : mean) {
    for (std::size_t member = 0; member < members.size(); ++member) {
      const std::vector<HistoryPoint>& points = members[member];
      for (std::size_t& at = next[member]; at < points.size() && points[at].epoch <= point.epoch;) {
        const HistoryPoint earlier = std::exchange(latest[member], points[at++]);
        latest[member].fill_from(earlier);
      }
    }
    for (const auto value : history_values) {
      float sum = 0;
      float count = 0;
      for (const HistoryPoint& one : latest) {
        if (std::isnan(one.*value)) continue;
        sum += one.*value;
        ++count;
      }
      if (!std::isnan(point.*value)) point.*value = sum / count;
    }
  }
  return mean;
}

}  // namespace netling
