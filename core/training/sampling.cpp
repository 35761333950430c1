#include "training/sampling.h"

#include <cstdint>

#include "common/random.h"
#include "data/characters.h"

namespace netling {

std::vector<Row> spread_sample(std::span<const Row> rows, double limit) {
  if (static_cast<double>(rows.size()) <= limit) return {rows.begin(), rows.end()};
  std::vector<Row> sample(static_cast<std::size_t>(limit));
  Random random(0);
  for (std::uint64_t i = 0; i < sample.size(); ++i) {
    const auto from = static_cast<Row>(i * rows.size() / sample.size());
    const auto to = static_cast<Row>((i + 1) * rows.size() / sample.size());
    sample[i] = rows[from + random.below(to - from)];
  }
  return sample;
}

double row_cost(const std::vector<LayerPlan>& layers) {
  double cost = 500;  // fetching the row and scoring it take as long as this many
  for (const LayerPlan& layer : layers) {
    // Of a table, each step reads one list.
    const bool is_table = is_one_of(layer.type, "embedding positions");
    const auto each = static_cast<double>(is_table ? layer.output.channels : layer.parameters);
    cost += each * layer.output.pixels() * layer.output.rows() + layer.bag_cost;
  }
  return cost;
}

}  // namespace netling
