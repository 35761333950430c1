#include "metrics/calibration_curve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace netling {
namespace {

class CalibrationSums {
 public:
  void add(double probability, bool came_true) {
    // A probability on an edge belongs to the lower bin.
    const double place = std::clamp(std::ceil(probability * bin_count) - 1, 0.0, bin_count - 1.0);
    CalibrationBin& bin = bins_[static_cast<std::size_t>(place)];
    const double truth = came_true ? 1 : 0;
    bin.predicted += probability;
    bin.observed += truth;
    ++bin.rows;
    squares_ += (probability - truth) * (probability - truth);
    ++count_;
  }

  [[nodiscard]] Calibration result() const {
    Calibration result{.bins = {}, .brier = squares_ / count_};
    for (const CalibrationBin& sums : bins_) {
      if (sums.rows == 0) continue;
      const double rows = sums.rows;
      const double share = sums.observed / rows;
      constexpr double z = 1.959964;
      const double prior = z * z / rows;
      const double centre = (share + prior / 2) / (1 + prior);
      const double reach = std::sqrt(prior * (share * (1 - share) + prior / 4)) / (1 + prior);
      result.bins.push_back({sums.predicted / rows, share, std::max(centre - reach, 0.0),
                             std::min(centre + reach, 1.0), rows});
      result.error += std::abs(sums.predicted - sums.observed) / count_;
    }
    return result;
  }

 private:
  static constexpr int bin_count = 10;

  std::array<CalibrationBin, bin_count> bins_{};
  double squares_ = 0;
  double count_ = 0;
};

}  // namespace

Calibration calibration_curve(const Outcomes& outcomes, int label) {
  const std::size_t width = outcomes.predicted.width;
  CalibrationSums sums;
  for (std::size_t row = 0; row < outcomes.predicted.count; ++row) {
    const auto own = std::span(outcomes.predicted.probabilities).subspan(row * width, width);
    const auto add = [&](std::ptrdiff_t one) {
      sums.add(own[one], outcomes.classes.empty() ? outcomes.values[row * width + one] == 1
                                                  : outcomes.classes[row] == one);
    };
    if (label >= 0) {
      add(label);
    } else if (outcomes.classes.empty()) {
      for (std::ptrdiff_t one = 0; one < std::ssize(own); ++one) add(one);
    } else {
      add(std::ranges::max_element(own) - own.begin());
    }
  }
  return sums.result();
}

}  // namespace netling
