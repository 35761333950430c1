#include "explanation/importance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/ranking.h"
#include "data/encoding/state.h"
#include "metrics/scores.h"

namespace netling {

Shuffler::Shuffler(Model& model, const Answering& how,
                   const std::function<AnsweredRows(double)>& sample)
    : model_(model), mixer_(model, how), columns_(model.encoder().columns()) {
  constexpr double usual_repeats = 5;
  const double rows =
      std::clamp(std::min(affordable_swaps() / usual_repeats, mixer_.room()), 100.0, 5000.0);
  answers_ = sample(rows);
  const double affordable = affordable_swaps() / static_cast<double>(answers_.rows.rows);
  repeats_ = static_cast<std::size_t>(std::clamp(std::round(affordable), 2.0, usual_repeats));
  begin(std::move(answers_.rows));
}

Shuffler::Shuffler(Model& model)
    : model_(model), mixer_(model, model.answering()), columns_(model.encoder().columns()) {
  FeatureRows background = background_of(model);
  const double affordable = affordable_swaps() / 4 / static_cast<double>(background.rows);
  repeats_ = static_cast<std::size_t>(std::clamp(affordable, 2.0, 16.0));
  begin(std::move(background));
}

/// For each column, so that all of them take about a second.
double Shuffler::affordable_swaps() const {
  return 2e10 / (mixer_.cost() * static_cast<double>(columns_.size()));
}

void Shuffler::begin(FeatureRows rows) {
  donors_.resize(rows.rows);
  std::iota(donors_.begin(), donors_.end(), Row{0});
  mixer_.load(std::move(rows));
  unshuffled_ = answer(0);
}

Outcomes Shuffler::answer(int column) {
  std::vector<Swap> swaps(donors_.size());
  for (Row row = 0; row < swaps.size(); ++row) swaps[row] = {column, row, donors_[row]};
  return mixer_.answer(swaps,
                       {.shape = {}, .classes = answers_.classes, .targets = answers_.targets});
}

double Shuffler::distance(const Predictions& moved) const {
  const Encoder& encoder = model_.encoder();
  const bool has_units = encoder.task() == Task::regression && moved.width > 1;
  double sum = 0;
  for (std::size_t output = 0; output < moved.width; ++output) {
    const double unit = has_units ? encoder.state().targets[output].scaling.scale : 1;
    for (std::size_t row = 0; row < moved.count; ++row) {
      sum +=
          std::abs(answer_at(moved, row, output) - answer_at(unshuffled_.predicted, row, output)) /
          unit;
    }
  }
  // What one class loses, others gain.
  return sum / static_cast<double>(moved.count * (encoder.labels().empty() ? moved.width : 2));
}

bool Shuffler::step() {
  const std::size_t column = finished_.size();
  if (column == columns_.size()) return false;
  if (changes_.empty()) {
    random_ = Random(model_.settings().seed, Stream::importance, column);
    std::iota(donors_.begin(), donors_.end(), Row{0});
  }
  random_.shuffle(std::span(donors_));
  const Outcomes shuffled = answer(static_cast<int>(column));
  const bool has_answers = !answers_.classes.empty() || !answers_.targets.empty();
  changes_.push_back(has_answers ? shuffled.loss - unshuffled_.loss : distance(shuffled.predicted));
  if (changes_.size() < repeats_) return true;
  const auto [mean, deviation] = spread_of(changes_);
  changes_.clear();
  finished_.push_back({columns_[column], mean, deviation});
  return finished_.size() < columns_.size();
}

double Shuffler::share_done() const {
  return static_cast<double>(finished_.size()) / static_cast<double>(columns_.size());
}

std::vector<Importance> Shuffler::take() {
  if (finished_.size() < columns_.size()) return {};
  return ranked_by(finished_, [](const Importance& one) { return -one.mean; });
}

}  // namespace netling
