#include "data/problem/near_copies.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace netling {
namespace {

/// The distances that are tried. Each is twice the last but one, and two rows at random lie 1.4
/// apart.
constexpr std::array tried_distances{0.0075, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.08,
                                     0.12,   0.16, 0.24,  0.32, 0.48, 0.64, 0.96};

/// Sets each row's squared distance from `probe`, where `scaled` is [column][row].
[[gnu::noinline]] void sum_squares(std::span<const float> scaled, std::size_t probe,
                                   std::span<float> squares) {
  std::ranges::fill(squares, 0.0F);
  for (std::size_t start = 0; start < scaled.size(); start += squares.size()) {
    const float own = scaled[start + probe];
    for (std::size_t row = 0; row < squares.size(); ++row) {
      squares[row] += (scaled[start + row] - own) * (scaled[start + row] - own);
    }
  }
}

Row root_of(std::vector<Row>& parents, Row row) {
  while (parents[row] != row) row = parents[row] = parents[parents[row]];
  return row;
}

}  // namespace

NearRows::NearRows(const Table& table, std::span<const int> columns) : rows_(table.rows) {
  const double root = std::sqrt(static_cast<double>(columns.size()));
  for (const int index : columns) {
    const std::vector<double>& numbers = table.columns[index].numbers;
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (const double number : numbers) {
      if (std::isnan(number)) continue;
      const double offset = number - mean;
      mean += offset / ++count;
      squares += offset * (number - mean);
    }
    columns_.push_back({numbers, mean, squares > 0 ? std::sqrt(count / squares) / root : 0});
  }
}

double NearRows::place(std::size_t column, Row row) const {
  const Axis& axis = columns_[column];
  return std::isnan(axis.numbers[row]) ? 0 : (axis.numbers[row] - axis.mean) * axis.factor;
}

std::optional<double> NearRows::tight_distance(const RowSample& sample) const {
  constexpr std::size_t probes = 128;
  constexpr std::size_t fewest_pairs = 32;
  const std::span<const Row> rows =
      sample.rows().first(std::min(sample.rows().size(), 30'000 / columns_.size() + 1'000));
  // [column][row], scaled, so that one row meets all the others in a loop that can be vectorised.
  std::vector<float> scaled;
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    for (const Row row : rows) scaled.push_back(static_cast<float>(place(at, row)));
  }
  std::array<double, tried_distances.size()> pairs{};  // within each distance
  std::vector<float> squares(rows.size());
  for (std::size_t probe = 0; probe < std::min(probes, rows.size()); ++probe) {
    sum_squares(scaled, probe, squares);
    for (const float square : std::span(squares).subspan(probe + 1)) {
      // Rows on a grid are the same or a step apart, which would look like a gap.
      if (square == 0 || square > tried_distances.back() * tried_distances.back()) continue;
      std::size_t at = tried_distances.size() - 1;
      while (at > 0 && square <= tried_distances[at - 1] * tried_distances[at - 1]) --at;
      ++pairs[at];
    }
  }
  std::partial_sum(pairs.begin(), pairs.end(), pairs.begin());

  std::optional<double> tightest;
  double least_growth = 1.4;
  // Company of over a tenth of the rows is a class or a region, and no subject.
  const double most_pairs =
      0.1 * static_cast<double>(std::min(probes, rows.size() / 2) * rows.size());
  for (std::size_t at = 0; at + 2 < pairs.size() && pairs[at] < most_pairs; ++at) {
    if (pairs[at] < fewest_pairs || pairs[at + 2] > least_growth * pairs[at]) continue;
    least_growth = pairs[at + 2] / pairs[at];
    tightest = tried_distances[at + 1];
  }
  return tightest;
}

std::vector<std::int32_t> NearRows::groups(double distance) const {
  const double most = distance * distance;
  std::vector<Row> parents(rows_);
  std::iota(parents.begin(), parents.end(), Row{0});
  const auto join_if_near = [&](Row a, Row b) {
    double square = 0;
    for (std::size_t at = 0; at < columns_.size() && square <= most; ++at) {
      square += (place(at, a) - place(at, b)) * (place(at, a) - place(at, b));
    }
    if (square <= most) parents[root_of(parents, a)] = root_of(parents, b);
  };
  // Each row meets its neighbours along the first column, as many as a large table has time for,
  // and the row above it in the file.
  const std::size_t window = 100'000'000 / rows_;
  std::vector<double> along(rows_);
  for (Row row = 0; row < rows_; ++row) {
    along[row] = place(0, row);
    if (row > 0) join_if_near(row - 1, row);
  }
  const std::vector<Row> order = rising_order(along);
  for (std::size_t at = 0; at < rows_; ++at) {
    const std::size_t end = std::min(rows_, at + window);
    for (std::size_t next = at + 1; next < end; ++next) {
      if (along[order[next]] - along[order[at]] > distance) break;
      join_if_near(order[at], order[next]);
    }
  }
  std::vector<std::int32_t> codes(rows_);
  for (Row row = 0; row < rows_; ++row)
    codes[row] = static_cast<std::int32_t>(root_of(parents, row));
  return codes;
}

}  // namespace netling
