#include "data/problem/fit_distribution.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "data/distinct.h"

// The numbers here were tuned on the tables that docs/performance.md describes.
namespace netling {
namespace {

/// No value is stored that fewer rows have, and no bin or mean has fewer.
constexpr std::size_t fewest_sharing_rows = 5;

/// A column's rows by rising value.
struct SortedColumn {
  SortedColumn(std::span<const double> numbers, const Scaling& scaling,
               std::span<const Row> sample) {
    std::vector<Row> present;
    std::vector<double> clipped;
    for (const Row row : sample) {
      if (std::isnan(numbers[row])) continue;
      present.push_back(row);
      clipped.push_back(scaling.clipped(numbers[row]));
    }
    for (const Row at : rising_order(clipped)) {
      if (values.empty() || clipped[at] != values.back()) starts.push_back(values.size());
      rows.push_back(present[at]);
      values.push_back(clipped[at]);
    }
    starts.push_back(values.size());
  }

  // A run is the rows that share one value.
  [[nodiscard]] std::size_t runs() const { return starts.size() - 1; }
  [[nodiscard]] std::size_t length(std::size_t run) const { return starts[run + 1] - starts[run]; }
  [[nodiscard]] double value(std::size_t run) const { return values[starts[run]]; }

  std::vector<Row> rows;
  std::vector<double> values;
  std::vector<std::size_t> starts;  ///< Of each run, and then the end.
};

/// The value at a rank if enough rows have it, and otherwise the mean of those around it.
double shared_value(std::span<const double> sorted, std::size_t rank) {
  if (std::ranges::equal_range(sorted, sorted[rank]).size() >= fewest_sharing_rows) {
    return sorted[rank];
  }
  const std::size_t count = std::min(fewest_sharing_rows, sorted.size());
  const auto around =
      sorted.subspan(std::min(rank - std::min(rank, count / 2), sorted.size() - count), count);
  return std::accumulate(around.begin(), around.end(), 0.0) / static_cast<double>(count);
}

/// Cuts the column into bins of about equal counts. A value that would fill a bin is an edge by
/// itself, and leaves more bins for the rest: a column that is mostly 0 still gets many.
std::vector<double> find_quantiles(const SortedColumn& column, double spread) {
  constexpr double most_bins = 64;
  constexpr std::size_t fewest_in_bin = 8;
  const auto rows = static_cast<double>(column.values.size());
  const double wanted = std::min(0.75 * std::sqrt(rows), most_bins);

  std::vector<double> quantiles;
  std::vector<double> rest;
  for (std::size_t run = 0; run < column.runs(); ++run) {
    const std::size_t length = column.length(run);
    if (length >= fewest_sharing_rows && static_cast<double>(length) * wanted >= rows) {
      quantiles.push_back(column.value(run));
    } else {
      rest.insert(rest.end(), length, column.value(run));
    }
  }
  const double left = std::max(wanted * static_cast<double>(rest.size()) / rows,
                               (wanted - static_cast<double>(quantiles.size())) / 2);
  const std::size_t bins = std::min(static_cast<std::size_t>(left), rest.size() / fewest_in_bin);
  for (std::size_t bin = 1; bin < bins; ++bin) {
    quantiles.push_back(shared_value(rest, rest.size() * bin / bins));
  }

  // The plain input flattens a long tail, so its bin is halved for as long as it is that long.
  constexpr double long_tail = 3;
  for (std::size_t tail = rest.size() / std::max<std::size_t>(bins, 1);
       tail >= 2 * fewest_sharing_rows; tail /= 2) {
    if (rest[tail - 1] - rest.front() > long_tail * spread) {
      quantiles.push_back(shared_value(rest, tail / 2));
    }
    if (rest.back() - rest[rest.size() - tail] > long_tail * spread) {
      quantiles.push_back(shared_value(rest, rest.size() - 1 - tail / 2));
    }
  }
  std::ranges::sort(quantiles);
  quantiles.erase(std::ranges::unique(quantiles).begin(), quantiles.end());
  return quantiles;
}

/// How many standard errors the target's mean over `own` is from its mean over the rest of `all`.
/// Of classes, it is the largest for the share of any one.
double standard_errors_apart(Variable target, std::span<const Row> own, std::span<const Row> all) {
  const auto count = static_cast<double>(all.size());
  const auto own_count = static_cast<double>(own.size());
  const auto apart = [&](double own_sum, double sum, double squares) {
    const double variance = (squares - sum * sum / count) / count;
    if (variance <= 0) return 0.0;
    return std::abs(own_sum - sum * own_count / count) /
           std::sqrt(variance * own_count * (1 - own_count / count));
  };
  if (target.codes.empty()) {
    const double origin = target.numbers[own.front()];  // keeps the squares small
    double own_sum = 0;
    double sum = 0;
    double squares = 0;
    for (const Row row : own) own_sum += target.numbers[row] - origin;
    for (const Row row : all) {
      const double offset = target.numbers[row] - origin;
      sum += offset;
      squares += offset * offset;
    }
    return apart(own_sum, sum, squares);
  }
  std::vector<std::pair<double, double>> tallies;  // for each class: in `own`, and in `all`
  for (const Row row : all) {
    if (target.codes[row] < 0) continue;
    tallies.resize(std::max<std::size_t>(tallies.size(), target.codes[row] + 1));
    ++tallies[target.codes[row]].second;
  }
  for (const Row row : own) {
    if (target.codes[row] >= 0) ++tallies[target.codes[row]].first;
  }
  double most = 0;
  for (const auto& [in_own, in_all] : tallies) most = std::max(most, apart(in_own, in_all, in_all));
  return most;
}

/// The recurring values at which the target is clearly unlike it is just below and above. To give
/// every recurring value a vector of its own costs 5% in error, as most of them only fit noise.
std::vector<double> find_exact_values(const SortedColumn& column, const Scaling& scaling,
                                      std::span<const Variable> targets) {
  constexpr std::size_t neighbours = 30;  // rows on each side, at least
  constexpr double clear = 4;             // chance gives this for one value in 15,000
  const std::vector<std::size_t>& starts = column.starts;
  const auto rows_of = [&](std::size_t first, std::size_t end) {
    return std::span(column.rows).subspan(starts[first], starts[end] - starts[first]);
  };

  std::vector<double> values;
  std::vector<double> ranking;
  for (std::size_t run = 0; run < column.runs(); ++run) {
    if (column.length(run) < fewest_sharing_rows) continue;
    const double closest = 4 * scaling.scale * rounding_tolerance(scaling, column.value(run));
    if (!values.empty() && column.value(run) - values.back() <= closest) continue;
    std::size_t first = run;
    std::size_t end = run + 1;
    while (first > 0 && starts[run] - starts[first] < neighbours) --first;
    while (end < column.runs() && starts[end] - starts[run + 1] < neighbours) ++end;
    double most = 0;
    for (const Variable target : targets) {
      most =
          std::max(most, standard_errors_apart(target, rows_of(run, run + 1), rows_of(first, end)));
    }
    if (most <= clear) continue;
    values.push_back(column.value(run));
    ranking.push_back(-most);
  }

  std::vector<Row> kept = rising_order(ranking);
  kept.resize(std::min<std::size_t>(kept.size(), Distribution::most_exact));
  std::ranges::sort(kept);
  std::vector<double> exact;
  exact.reserve(kept.size());
  for (const Row at : kept) exact.push_back(values[at]);
  return exact;
}

Distribution fit_distribution(std::span<const double> numbers, const Scaling& scaling,
                              const RowSample& train) {
  const SortedColumn column(numbers, scaling, train.rows());
  const std::size_t count = column.values.size();
  if (count == 0) return {};
  Distribution distribution{
      .median = shared_value(column.values, count / 2),
      .spread = shared_value(column.values, count * 3 / 4) - shared_value(column.values, count / 4),
      .is_embedded = column.runs() > 2};
  if (distribution.spread <= 0) distribution.spread = (scaling.max - scaling.min) / 2;
  if (!distribution.is_embedded) return distribution;
  distribution.quantiles = find_quantiles(column, distribution.spread);
  distribution.exact = find_exact_values(column, scaling, train.targets());
  return distribution;
}

}  // namespace

void fit_distributions(const Problem::State& problem, std::span<const Row> train,
                       std::span<Feature> features) {
  if (features.empty()) return;
  const RowSample sample(problem.table(), problem.target, train);
  for (std::size_t at = 0; at < features.size(); ++at) {
    const ColumnPlan& plan = problem.plans[at];
    const bool is_date = plan.type == ColumnType::date;
    if (!plan.direct || (plan.type != ColumnType::number && !is_date)) continue;
    if (problem.time >= 0 && (is_date || plan.column == problem.time)) continue;
    const FeatureValues values = planned_numbers(problem.table().columns[plan.column], plan.type);
    features[at].distribution = fit_distribution(values.numbers(), features[at].scaling, sample);
  }
}

}  // namespace netling
