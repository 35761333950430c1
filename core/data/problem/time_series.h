#pragma once

#include <span>
#include <vector>

#include "data/problem/state.h"

namespace netling {

inline constexpr double year_days = 365.2425;

/// Whether nine in ten steps from one different value to the next are about the same.
bool is_evenly_spaced(std::span<const double> numbers);

/// Whether a column says when each row was taken: dates, Unix times, or evenly spaced numbers under
/// a name such as `year`, in the file's order.
bool is_time_column(const Column& column);

/// The first time column along which the target resembles its neighbours, or -1. Held out at
/// random, such rows could be read off the rows around them.
int find_time(const Problem::State& state, const RowSample& sample);

/// The cycles that dates go round, and on which they differ, as periods in days. Little more than
/// once is enough for a time series, and others need about twice.
std::vector<double> usual_periods(std::span<const double> days, bool is_series);

}  // namespace netling
