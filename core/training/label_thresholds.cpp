// The part of the Evaluator that is for several labels at once.

#include <algorithm>

#include "data/wording.h"
#include "metrics/label_scores.h"
#include "training/calibration.h"
#include "training/evaluator.h"

namespace netling {
namespace {

std::ptrdiff_t count_label(const TrainingData& data, std::span<const Row> rows, std::size_t label) {
  const std::size_t width = data.setup.encoder.targets().size();
  return std::ranges::count(rows, 1,
                            [&](Row row) { return data.encoded.actual[row * width + label]; });
}

/// Those that some of the training rows have, but under a tenth.
std::vector<std::size_t> rare_labels(const TrainingData& data) {
  const std::vector<Row>& train = data.setup.split.train;
  std::vector<std::size_t> rare;
  for (std::size_t label = 0; label < data.setup.encoder.targets().size(); ++label) {
    const std::ptrdiff_t count = count_label(data, train, label);
    if (count > 0 && 10 * count < std::ssize(train)) rare.push_back(label);
  }
  return rare;
}

}  // namespace

float Evaluator::label_temperature() {
  return best_temperature(as_two_classes(whole(Part::validation)), 1, rows_.validated > 1);
}

void Evaluator::choose_label_thresholds() {
  const std::vector<std::size_t> rare = rare_labels(data_);
  if (rare.empty()) return;
  std::ptrdiff_t fewest = enough_events;
  for (const std::size_t label : rare) {
    fewest = std::min(fewest, count_label(data_, data_.setup.split.validation, label));
  }
  const Outcomes outcomes = threshold_outcomes(fewest);
  std::vector<float> thresholds(outcomes.predicted.width, 0.5F);
  for (const std::size_t label : rare) {
    const Curve curve(as_two_classes(outcomes, label), 1);
    if (curve.positives() > 0) thresholds[label] = curve.best_threshold();
  }
  model_.set_label_thresholds(std::move(thresholds));
}

std::optional<std::string> Evaluator::label_threshold_note() const {
  Mentions names;
  for (const std::size_t label : rare_labels(data_)) {
    names.add({in_quotes(data_.setup.encoder.targets()[label])});
  }
  Notes notes;
  names.note(notes, "Each label that is under 10% of the rows has the threshold of its best F1: ");
  return notes.empty() ? std::nullopt : std::optional(notes[0]);
}

}  // namespace netling
