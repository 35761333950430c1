#include "data/problem/time_series.h"

#include <algorithm>
#include <cmath>

#include "data/problem/names.h"

namespace netling {
namespace {

/// Numbers that start again are the hours of each day, unless they are years, of each country.
bool runs_once(const Column& column) {
  const std::vector<double> times = present_numbers(column.numbers);
  const auto [first, last] = std::ranges::minmax(times);
  return (first >= 1700 && last <= 2100) || std::ranges::is_sorted(times) ||
         std::ranges::is_sorted(times, std::greater());
}

}  // namespace

bool is_evenly_spaced(std::span<const double> numbers) {
  constexpr std::size_t most_looked_at = 5'000;
  const std::vector<double> times =
      present_numbers(numbers.first(std::min(numbers.size(), most_looked_at)));
  const std::vector<Row> order = rising_order(times);
  std::vector<double> steps;
  for (std::size_t at = 1; at < order.size(); ++at) {
    const double step = times[order[at]] - times[order[at - 1]];
    if (step > 0) steps.push_back(step);
  }
  if (steps.empty()) return false;
  const double usual = median_of(steps);
  const auto even = [&](double step) { return std::abs(step - usual) < 0.15 * usual; };
  return 10 * std::ranges::count_if(steps, even) >= 9 * std::ssize(steps);
}

bool is_time_column(const Column& column) {
  if (!column.is_numeric() || column.distinct < few_rows || names_an_origin(column.name)) {
    return false;
  }
  if (column.type == ColumnType::date) return true;
  if (!names_a_time(column.name)) {
    return !names_an_id(column.name) && holds_timestamps(column) && is_in_order(column) &&
           is_evenly_spaced(column.numbers);
  }
  return holds_timestamps(column) ||
         (is_in_order(column) && runs_once(column) && is_evenly_spaced(column.numbers));
}

int find_time(const Problem::State& state, const RowSample& sample) {
  for (int index = 0; index < std::ssize(state.table().columns); ++index) {
    const Column& column = state.table().columns[index];
    if (state.is_target(index) || state.is_ignored(index) ||
        5 * column.missing > state.table().rows || !is_time_column(column)) {
      continue;
    }
    const Association found = sample.with_target(Variable::of(column), sample.rows());
    // Chance reaches 3.3 standard deviations in one table of 2,000.
    const double z = found.autocorrelation * std::sqrt(static_cast<double>(found.groups));
    if (found.autocorrelation > 0.15 && z > 3.3) return index;
  }
  return -1;
}

std::vector<double> usual_periods(std::span<const double> days, bool is_series) {
  std::vector<double> periods;
  if (days.empty()) return periods;
  const auto [first, last] = std::ranges::minmax(days);
  const auto dates = static_cast<double>(count_distinct(days));
  for (const double period : {year_days, 7.0, 1.0}) {
    const auto differs = [&](double day) {
      const double turns = (day - days[0]) / period;
      return std::abs(turns - std::round(turns)) > 0.05;
    };
    // Weekdays mean nothing in dates that lie months apart.
    const bool dense = period == year_days || last - first < 7 * dates;
    const bool comes_round = last - first >= (is_series ? 1.2 : 1.9) * period;
    if (comes_round && dense && std::ranges::any_of(days, differs)) periods.push_back(period);
  }
  return periods;
}

}  // namespace netling
