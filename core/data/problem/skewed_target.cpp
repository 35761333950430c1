// A target that is never negative and has a long tail, such as a price or a count, is learnt as a
// multiple of its mean, through an exponential output.

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/encoding/state.h"
#include "data/problem/state.h"

namespace netling {
namespace {

FeatureValues target_numbers(const Column& column) {
  return planned_numbers(column, column.is_numeric() ? column.type : ColumnType::number);
}

/// Whether the larger half of the positive numbers jumps somewhere. A few answers far above the
/// rest make the steps of an exponential output erratic, and a linear one fits them closely.
bool has_gap(std::vector<double> numbers) {
  std::erase(numbers, 0.0);
  std::ranges::sort(numbers);
  const auto larger_half = std::span(numbers).subspan(numbers.size() / 2);
  const auto jumps = [](double below, double above) { return above > 4 * below; };
  return std::ranges::adjacent_find(larger_half, jumps) != larger_half.end();
}

/// On twelve tables with a skewness from 1 to 8, the exponential output gained from about 1.5.
bool has_long_tail(const std::vector<double>& numbers) {
  const auto count = static_cast<double>(numbers.size());
  double mean = 0;
  for (const double number : numbers) mean += number / count;
  double variance = 0;
  double third_moment = 0;
  for (const double number : numbers) {
    const double distance = number / mean - 1;
    variance += distance * distance / count;
    third_moment += distance * distance * distance / count;
  }
  // Numbers that hardly differ from their mean would drown in the noise of the steps.
  const double deviation = std::sqrt(variance);
  return deviation >= 0.3 && third_moment >= 1.5 * variance * deviation && !has_gap(numbers);
}

bool is_negative(double number) { return number < 0; }

}  // namespace

bool Problem::has_skewed_target(std::span<const Row> train) const {
  const Target& target = state_->target;
  if (target.task != Task::regression || !target.scales) return false;
  return std::ranges::all_of(target.columns, [&](int index) {
    const FeatureValues values = target_numbers(state_->table().columns[index]);
    return std::ranges::none_of(values.numbers(), is_negative) &&
           has_long_tail(present_numbers(values.numbers(), train));
  });
}

void Problem::refuse_negative_target() const {
  if (state_->target.task != Task::regression) return;
  for (const int index : state_->target.columns) {
    const Column& column = state_->table().columns[index];
    const FeatureValues values = target_numbers(column);
    const auto found = std::ranges::find_if(values.numbers(), is_negative);
    if (found == values.numbers().end()) continue;
    const auto row = static_cast<Row>(found - values.numbers().begin());
    refuse(code::bad_data,
           {"An exponential output is never negative, but the target ", in_quotes(column.name),
            " has ", in_quotes(column.written(row)), " (", state_->table().place(row), ")."},
           {"Train a model with a linear output and the loss \"squaredError\"."}, {"target"});
  }
}

Encoder Encoder::with_targets_over_mean() const {
  const auto state = std::make_shared<State>(*state_);
  for (Feature& target : state->targets) {
    if (target.scaling.center > 0) target.scaling.scale = target.scaling.center;
    target.scaling.center = 0;
  }
  return Encoder(state);
}

}  // namespace netling
