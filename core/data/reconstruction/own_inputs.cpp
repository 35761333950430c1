#include "data/reconstruction/own_inputs.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace netling {

void write_inputs(const Examples& examples, Row row, float* to, int step) {
  if (!examples.widths.empty()) {
    const float* number = &examples.values[row * examples.widths.size()];
    for (const std::int32_t width : examples.widths) {
      for (int at = 0; at < width; ++at, to += step) {
        *to = width == 1 ? *number : static_cast<float>(static_cast<int>(*number) == at);
      }
      ++number;
    }
    return;
  }
  const int size = examples.shape.size();
  const float factor = examples.factors.empty() ? 1 : examples.factors[row];
  const auto write = [&](const auto* from) {
    for (int at = 0; at < size; ++at, to += step) *to = factor * static_cast<float>(from[at]);
  };
  const std::size_t first = std::size_t{row} * size;
  if (examples.bytes.empty()) return write(&examples.values[first]);
  write(&examples.bytes[first]);
}

InputSummary summarise_inputs(const Examples& examples, std::span<const Row> rows) {
  std::vector<float> inputs(examples.shape.size());
  InputSummary summary{std::vector<double>(inputs.size())};
  float least = 0;
  float most = 0;
  for (const Row row : rows) {
    write_inputs(examples, row, inputs.data());
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      summary.means[at] += inputs[at];
      least = std::min(least, inputs[at]);
      most = std::max(most, inputs[at]);
    }
  }
  for (double& mean : summary.means) mean /= static_cast<double>(rows.size());
  summary.least = least;
  summary.most = most;
  return summary;
}

}  // namespace netling
