#pragma once

#include <numeric>
#include <string>

#include "explanation/explain.h"
#include "run/support.h"

namespace netling::run_tests {

inline Model trained(const Dataset& data, const Json& recipe, const RunOptions& options = {}) {
  return finished_run(data, recipe, options).finish();
}

inline double total_of(const Explanation& explanation) {
  double total = explanation.base;
  for (const auto& [column, contribution] : explanation.contributions.items) total += contribution;
  return total;
}

/// Reviews whose `liked` follows from "great" or "awful", beside a number and a category.
inline Dataset reviews(int rows) {
  const std::vector<std::string> fillers{"the",  "plot", "was",   "cast",
                                         "film", "and",  "music", "so"};
  Random random(5);
  std::string csv = "review,minutes,city,liked\n";
  for (int row = 0; row < rows; ++row) {
    const bool liked = random.below(2) == 0;
    for (int word = 0; word < 5; ++word) {
      csv += (word == row % 5 ? (liked ? "great" : "awful") : fillers[random.below(8)]) + " ";
    }
    csv += join({",", row % 7 == 0 ? "" : join({80 + random.below(60)}), ",city", random.below(4),
                 liked ? ",yes\n" : ",no\n"});
  }
  return read_table(csv);
}

inline Json review_recipe() {
  return R"({"target": "liked", "columns": {"review": {"encode": "text", "runs": false, "width": 4}},
    "layers": [{"type": "dense", "units": 6, "activation": "tanh"},
      {"type": "dense", "units": 1, "activation": "sigmoid"}], "embedColumns": true,
    "optimizer": {"type": "adam", "learningRate": 0.05}, "batchSize": 16, "epochs": 6})"_recipe;
}

}  // namespace netling::run_tests
