#include "explanation/row_groups.h"

#include <cmath>
#include <numeric>
#include <span>

#include "common/random.h"
#include "data/distinct.h"

namespace netling {
namespace {

/// How far along their first principal axis some points lie, by power iteration.
[[gnu::noinline]] std::vector<double> along_principal_axis(const Points& points,
                                                           std::span<const Row> rows) {
  constexpr int iterations = 6;
  const std::size_t width = points.width;
  Random random(0);
  std::vector<float> axis(width);
  for (float& part : axis) part = random.uniform(-1, 1);
  std::vector<double> places(rows.size());
  for (int iteration = 0;; ++iteration) {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      places[at] =
          std::inner_product(axis.begin(), axis.end(), &points.numbers[rows[at] * width], 0.0F);
    }
    if (iteration == iterations) return places;
    const double mean =
        std::reduce(places.begin(), places.end()) / static_cast<double>(rows.size());
    axis.assign(width, 0);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const auto weight = static_cast<float>(places[at] - mean);
      const float* const point = &points.numbers[rows[at] * width];
      for (std::size_t part = 0; part < width; ++part) axis[part] += weight * point[part];
    }
    const float length =
        std::sqrt(std::inner_product(axis.begin(), axis.end(), axis.begin(), 1e-30F));
    for (float& part : axis) part /= length;
  }
}

}  // namespace

std::vector<std::vector<Row>> group_rows(const Points& points, std::size_t most,
                                         std::size_t fewest_rows) {
  const std::size_t count = points.numbers.size() / points.width;
  std::vector<std::vector<Row>> groups(1, std::vector<Row>(count));
  std::iota(groups[0].begin(), groups[0].end(), Row{0});
  while (2 * groups.size() <= most && count / (2 * groups.size()) >= fewest_rows) {
    std::vector<std::vector<Row>> halves(2 * groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const std::vector<Row>& rows = groups[group];
      const std::vector<Row> order = rising_order(along_principal_axis(points, rows));
      for (std::size_t rank = 0; rank < order.size(); ++rank) {
        halves[2 * group + 2 * rank / order.size()].push_back(rows[order[rank]]);
      }
    }
    groups = std::move(halves);
  }
  return groups;
}

}  // namespace netling
