// Scoring more rows of many classes than there is room for the probabilities of.

#include <algorithm>
#include <span>
#include <vector>

#include "metrics/class_ranks.h"
#include "training/evaluator.h"

namespace netling {

Scores Evaluator::scores_in_blocks(Part part, std::span<const Row> rows) {
  const std::vector<std::string>& labels = model_.encoder().labels();
  // A block's probabilities stay in the cache.
  const std::size_t block = std::max<std::size_t>(200'000 / labels.size(), 256);
  const auto each_block = [&](auto take) {
    for (std::size_t first = 0; first < rows.size(); first += block) {
      take(evaluate(part, rows.subspan(first, std::min(block, rows.size() - first)),
                    answering(part)));
    }
  };

  Outcomes answers;
  std::vector<float> own;
  each_block([&](Outcomes some) {
    for (std::size_t row = 0; row < some.classes.size(); ++row) {
      own.push_back(some.predicted.probabilities[row * labels.size() + some.classes[row]]);
    }
    some.predicted.probabilities.clear();
    answers.append(some);
  });
  ClassRanks ranks(own, answers.classes, static_cast<int>(labels.size()));
  each_block([&](const Outcomes& some) { ranks.add(some); });

  const auto commonest = std::ranges::max_element(data_.class_rows) - data_.class_rows.begin();
  Scores scores = classification_scores(answers, labels, -1, static_cast<int>(commonest), &ranks);
  add_last_season(part, answers, scores);
  return scores;
}

}  // namespace netling
