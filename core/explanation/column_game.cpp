#include "explanation/column_game.h"

#include <algorithm>
#include <utility>

namespace netling {
namespace {

/// The answers that one row may take. With 32 background rows, this is exact for seven columns.
constexpr std::size_t swaps_a_row = 4096;

}  // namespace

ColumnGame::ColumnGame(Mixer& mixer, std::size_t output, std::vector<double> answers,
                       std::vector<double> weights)
    : mixer_(mixer), output_(output), answers_(std::move(answers)), weights_(std::move(weights)) {
  const FeatureRows& table = mixer.rows();
  const auto own = static_cast<Row>(table.rows - 1);
  for (Row other = 0; other < own; ++other) {
    std::vector<int> columns;
    for (int column = 0; column < std::ssize(table.columns); ++column) {
      if (!table.columns[column].is_same(own, other)) columns.push_back(column);
    }
    // The orders depend on nothing else, so a row is explained alike wherever it stands.
    Shapley shapley(static_cast<int>(columns.size()), static_cast<int>(swaps_a_row / own),
                    Random(0, Stream::importance, other));
    for (const auto [player, joins, restarts] : shapley.moves()) {
      swaps_.push_back({columns[player], joins ? other : own, joins ? own : other, restarts});
    }
    rounds_.push_back({std::move(columns), std::move(shapley)});
  }
}

bool ColumnGame::step() {
  const std::size_t count = std::min(mixer_.slice(), swaps_.size() - worths_.size());
  if (count == 0) return false;
  const Outcomes outcomes = mixer_.answer(std::span(swaps_).subspan(worths_.size(), count));
  for (std::size_t at = 0; at < count; ++at) {
    worths_.push_back(answer_at(outcomes.predicted, at, output_));
  }
  return worths_.size() < swaps_.size();
}

double ColumnGame::share_done() const {
  return static_cast<double>(worths_.size()) / static_cast<double>(swaps_.size() + 1);
}

std::vector<double> ColumnGame::values() const {
  std::vector<double> values(mixer_.rows().columns.size());
  std::span<const double> worths = worths_;
  for (std::size_t other = 0; other < rounds_.size(); ++other) {
    const auto& [columns, shapley] = rounds_[other];
    const std::size_t count = shapley.moves().size();
    const std::vector<double> own =
        shapley.values(worths.first(count), answers_[other], answers_.back());
    worths = worths.subspan(count);
    for (std::size_t player = 0; player < own.size(); ++player) {
      values[columns[player]] += own[player] * weights_[other];
    }
  }
  return values;
}

}  // namespace netling
