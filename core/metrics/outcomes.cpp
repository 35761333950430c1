#include "metrics/outcomes.h"

#include <algorithm>

namespace netling {

void Predictions::decide(const Decision& decision) {
  if (probabilities.empty()) return;
  classes.resize(count);
  const int positive = decision.positive;
  const float* row = probabilities.data();
  for (std::int32_t& answer : classes) {
    if (positive >= 0) {
      answer = row[positive] >= decision.threshold ? positive : 1 - positive;
    } else {
      answer = static_cast<std::int32_t>(std::max_element(row, row + width) - row);
    }
    row += width;
  }
}

void Outcomes::append(const Outcomes& more) {
  const auto extend = [](auto& list, const auto& rest) {
    list.insert(list.end(), rest.begin(), rest.end());
  };
  const double before = std::max(steps, static_cast<double>(rows.size()));
  const double added = std::max(more.steps, static_cast<double>(more.rows.size()));
  steps += more.steps;
  right_steps += more.right_steps;
  loss = (loss * before + more.loss * added) / (before + added);
  sums.resize(more.sums.size());
  for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += more.sums[at];
  extend(rows, more.rows);
  extend(classes, more.classes);
  extend(values, more.values);
  predicted.count = rows.size();
  predicted.width = more.predicted.width;
  extend(predicted.classes, more.predicted.classes);
  extend(predicted.probabilities, more.predicted.probabilities);
  extend(predicted.values, more.predicted.values);
}

}  // namespace netling
