#include <algorithm>
#include <cmath>
#include <limits>

#include "data/problem/time_series.h"

namespace netling {
namespace {

/// The category that tells apart the rows of one moment, such as the shop, or nothing.
std::span<const std::int32_t> series_codes(const Problem::State& state) {
  const std::span<const double> times = state.splitter.times;
  if (10 * state.table().columns[state.time].distinct > 9 * times.size()) return {};
  const Distinct moments = distinct_numbers(times);
  for (const Column& column : state.table().columns) {
    if (column.is_numeric() || column.distinct > times.size() / 4) continue;
    std::vector<double> pairs(times.size());
    for (std::size_t row = 0; row < times.size(); ++row) {
      pairs[row] = 0x1p26 * column.values.codes[row] + moments.codes[row];
    }
    if (10 * count_distinct(pairs) > 9 * times.size()) return column.values.codes;
  }
  return {};
}

/// The rows before some time, by series and moment.
class Past {
 public:
  Past(const Problem::State& state, double before)
      : times_(state.splitter.times), series_(series_codes(state)) {
    std::vector<Row> rows;
    for (const Row row : state.target.rows) {
      if (!(times_[row] < before)) continue;
      rows.push_back(row);
      first_ = std::min(first_, times_[row]);
      last_ = std::max(last_, times_[row]);
    }
    std::vector<double> keys;
    keys.reserve(rows.size());
    for (const Row row : rows) keys.push_back(key_of(row, times_[row]));
    for (const Row at : rising_order(keys)) {
      if (keys_.empty() || keys_.back() != keys[at]) {
        keys_.push_back(keys[at]);
        moments_.emplace_back();
      }
      moments_.back().push_back(rows[at]);
    }
  }

  [[nodiscard]] const std::vector<std::vector<Row>>& moments() const { return moments_; }
  [[nodiscard]] double first() const { return first_; }
  [[nodiscard]] double last() const { return last_; }

  /// The moment of this row's series that is nearest to `time`.
  [[nodiscard]] std::size_t nearest(Row row, double time) const {
    const double key = key_of(row, time);
    const std::size_t after = std::ranges::lower_bound(keys_, key) - keys_.begin();
    if (after == 0) return 0;
    return after == keys_.size() || key - keys_[after - 1] < keys_[after] - key ? after - 1 : after;
  }

 private:
  /// Each series has its own stretch of keys, well apart from the next.
  [[nodiscard]] double key_of(Row row, double time) const {
    return (series_.empty() ? 0 : series_[row]) * 4 * (last_ - first_ + 1) + time - first_;
  }

  std::span<const double> times_;
  std::span<const std::int32_t> series_;
  double first_ = std::numeric_limits<double>::infinity();
  double last_ = -std::numeric_limits<double>::infinity();
  std::vector<double> keys_;
  std::vector<std::vector<Row>> moments_;
};

/// [moment]: a target's mean, or its commonest class.
std::vector<double> usual_targets(const Past& past, Variable target) {
  std::vector<double> usual;
  for (const std::vector<Row>& rows : past.moments()) {
    std::vector<double> values;
    double sum = 0;
    for (const Row row : rows) sum += values.emplace_back(target[row]);
    if (target.codes.empty()) {
      usual.push_back(sum / static_cast<double>(rows.size()));
    } else {
      const Distinct classes = distinct_numbers(values);
      usual.push_back(values[classes.rows[commonest_first(classes.counts)[0]]]);
    }
  }
  return usual;
}

/// The cycle whose repetition has the least error in the past, or 0 when the dates have none.
double best_period(const Problem::State& state, const Past& past, Variable target) {
  if (state.table().columns[state.time].type != ColumnType::date) return 0;
  const std::vector<double> usual = usual_targets(past, target);
  std::vector<double> days;
  for (const std::vector<Row>& rows : past.moments()) days.push_back(state.splitter.times[rows[0]]);
  double best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (const double period : usual_periods(days, true)) {
    double errors = 0;
    double count = 0;
    for (std::size_t moment = 0; moment < days.size(); ++moment) {
      // Far enough back to stand for a forecast: a fifth of the past, in whole cycles.
      const double then =
          days[moment] - period * std::ceil((past.last() - past.first()) / 5 / period);
      if (then < past.first()) continue;
      const double error = usual[past.nearest(past.moments()[moment][0], then)] - usual[moment];
      errors += target.codes.empty() ? std::abs(error) : error == 0 ? 0 : 1;
      ++count;
    }
    if (count == 0 || errors / count >= least) continue;
    least = errors / count;
    best = period;
  }
  return best;
}

}  // namespace

std::optional<LastSeason> Problem::last_season(std::span<const Row> rows) const {
  const State& state = *state_;
  if (state.time < 0 || state.target.task == Task::multi_label ||
      state.target.task == Task::reconstruction)
    return {};
  const std::span<const double> times = state.splitter.times;
  const std::vector<double> own = present_numbers(times, rows);
  if (own.size() < rows.size()) return {};
  const Past past(state, std::ranges::min(own));
  if (past.moments().empty()) return {};

  const std::vector<Variable> targets = target_variables(state.table(), state.target);
  const double period = best_period(state, past, targets[0]);
  LastSeason season{period == 0 ? "value" : cycle_name(period), {}};
  season.answers.resize(rows.size() * targets.size());
  for (std::size_t target = 0; target < targets.size(); ++target) {
    const std::vector<double> usual = usual_targets(past, targets[target]);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      // The same date of another year is up to a day off a whole number of mean years.
      const double cycles = std::ceil((own[at] - past.last()) / period - 0.003);
      const double then = period == 0 ? past.last() : own[at] - period * std::max(cycles, 1.0);
      season.answers[at * targets.size() + target] = usual[past.nearest(rows[at], then)];
    }
  }
  return season;
}

}  // namespace netling
