#include "training/history.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/model_file.h"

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
  // A short run still draws a curve, and a long one shows its first epochs at once.
  constexpr double fewest_points = 128;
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

Json History::to_json() const {
  Json json;
  json["spacing"] = spacing_;
  json["openSum"] = open_sum_;
  json["openExamples"] = open_examples_;
  Json& points = json["points"] = Json::array();
  for (const HistoryPoint& point : points_) {
    Json& numbers = points[points.size()];
    numbers.push_back(point.epoch);
    for (const auto value : history_values) numbers.push_back(point.*value);  // NaN becomes null
  }
  return json;
}

void History::load(const Json& json) {
  spacing_ = std::clamp(json.at("spacing").get<double>(), 0x1p-10, 0x1p30);
  open_sum_ = json.at("openSum");
  open_examples_ = stored_count(json, "openExamples");
  points_.clear();
  for (const Json& numbers : json.at("points")) {
    HistoryPoint& point = points_.emplace_back();
    point.epoch = std::clamp(numbers.at(0).get<double>(), 0.0, 0x1p30);
    for (std::size_t i = 0; i < history_values.size(); ++i) {
      if (!numbers.at(i + 1).is_null()) point.*history_values[i] = numbers[i + 1];
    }
  }
}

}  // namespace netling
