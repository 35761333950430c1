#include "explanation/row_weights.h"

#include <cmath>
#include <numeric>

#include "metrics/scores.h"

namespace netling {

/// A weight is exp(tilt × the answer in deviations), and the mean rises with the tilt.
std::vector<double> row_weights(std::span<const double> answers, std::optional<double> typical) {
  std::vector<double> weights(answers.size(), 1 / static_cast<double>(answers.size()));
  const Spread spread = spread_of(answers);
  if (!typical || !std::isnormal(spread.deviation)) return weights;
  double low = -1;
  double high = 1;
  for (int halving = 0; halving < 40; ++halving) {
    const double tilt = (low + high) / 2;
    for (std::size_t row = 0; row < answers.size(); ++row) {
      weights[row] = std::exp(tilt * (answers[row] - spread.mean) / spread.deviation);
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= total;
    const double mean = std::inner_product(answers.begin(), answers.end(), weights.begin(), 0.0);
    (mean < *typical ? low : high) = tilt;
  }
  return weights;
}

}  // namespace netling
