#include "metrics/class_ranks.h"

#include "metrics/scores.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

TEST_CASE("ranks give the areas of the whole curves, with ties and an absent class") {
  constexpr int width = 6;
  Random random(3);
  Outcomes outcomes;
  outcomes.predicted.count = 200;
  outcomes.predicted.width = width;
  std::vector<float> own;
  for (std::size_t row = 0; row < outcomes.predicted.count; ++row) {
    const auto actual = static_cast<int>(random.bits() % (width - 1));
    outcomes.classes.push_back(actual);
    for (int label = 0; label < width; ++label) {
      const float probability =
          static_cast<float>(random.bits() % 40 + (label == actual ? 9 : 0)) / 48;
      outcomes.predicted.probabilities.push_back(probability);
      if (label == actual) own.push_back(probability);
    }
  }
  ClassRanks ranks(own, outcomes.classes, width);
  ranks.add(outcomes);
  for (int label = 0; label < width - 1; ++label) {
    const Curve whole(outcomes, label);
    CHECK(ranks.curve(label).auc() == whole.auc());
    CHECK(ranks.curve(label).average_precision() == whole.average_precision());
  }
}

}  // namespace
}  // namespace netling::run_tests
