#include "data/problem/far_values.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/lean.h"

namespace netling {
namespace {

/// What chance gives less than once in 400 times.
constexpr double least_surprise = 6;

/// Takes the rows beyond one end of the ordinary numbers, and where the ordinary ones' wild gap
/// ends. Gives how far the range should reach for them, or nothing when they are slips.
using Reach = std::function<std::optional<double>(std::span<const Row> far, double fence)>;

std::optional<Range> widened_range(std::span<const double> numbers, const RowSample& train,
                                   const ScalingOptions& options, const Reach& reach) {
  const Scaling usual = fit_scaling(numbers, train.rows(), options).scaling;
  std::vector<Row> below;
  std::vector<Row> above;
  for (const Row row : train.rows()) {
    if (numbers[row] < usual.low) below.push_back(row);
    if (numbers[row] > usual.high) above.push_back(row);
  }
  // One row shows no rule.
  const std::optional<double> low = below.size() < 2 ? std::nullopt : reach(below, usual.low);
  const std::optional<double> high = above.size() < 2 ? std::nullopt : reach(above, usual.high);
  if (!low && !high) return {};
  return Range{low.value_or(usual.min), high.value_or(usual.max)};
}

/// The furthest of the far numbers, but for a slip that is far even among them.
double furthest(std::span<const double> numbers, std::span<const Row> far, double fence) {
  const Scaling own = fit_scaling(numbers, far, {.clip = true}).scaling;
  return own.max > fence ? own.max : own.min;
}

/// Whether two lists of numbers rise or fall together in these rows, which may be very few.
bool correlates(Variable x, Variable y, std::span<const Row> rows) {
  const auto count = static_cast<double>(rows.size());
  double mean_x = 0;
  double mean_y = 0;
  for (const Row row : rows) {
    mean_x += x[row] / count;
    mean_y += y[row] / count;
  }
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Row row : rows) {
    xx += (x[row] - mean_x) * (x[row] - mean_x);
    xy += (x[row] - mean_x) * (y[row] - mean_y);
    yy += (y[row] - mean_y) * (y[row] - mean_y);
  }
  // Bartlett's statistic, which by chance is the square of a normal deviate.
  return -(count - 2.5) * natural_log(std::max(1 - xy / xx * xy / yy, 1e-12)) > 9;
}

}  // namespace

std::optional<Range> range_of_input(std::span<const double> numbers, const RowSample& train) {
  const Variable input{.numbers = numbers};
  const auto reach = [&](std::span<const Row> far, double fence) -> std::optional<double> {
    leave_to_full_binary();
    bool stand_out = false;
    bool size_matters = train.target_follows(input, far);
    for (const Variable target : train.targets()) {
      stand_out = stand_out || surprise(target, far, train.rows()) > least_surprise;
      size_matters = size_matters || (target.codes.empty() && correlates(input, target, far));
    }
    if (!stand_out) return {};
    // At the fence they are still plain to see, and leave the ordinary values most of the scale.
    return size_matters ? furthest(numbers, far, fence) : fence;
  };
  return widened_range(numbers, train, {.clip = true}, reach);
}

std::optional<Range> range_of_target(std::span<const double> numbers,
                                     std::span<const Variable> inputs, const RowSample& train) {
  const double enough = least_surprise + natural_log(static_cast<double>(inputs.size()));
  const auto reach = [&](std::span<const Row> far, double fence) -> std::optional<double> {
    leave_to_full_binary();
    std::vector<Row> events(far.begin(), far.end());
    std::erase_if(events, [&](Row row) { return is_code_of_nines(numbers[row]); });
    const auto tells = [&](Variable input) {
      return surprise(input, events, train.rows()) > enough;
    };
    if (events.size() < 2 || std::ranges::none_of(inputs, tells)) return {};
    return furthest(numbers, events, fence);
  };
  return widened_range(numbers, train, {.clip = true, .keep_clusters = true}, reach);
}

}  // namespace netling
