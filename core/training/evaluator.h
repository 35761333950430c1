#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "metrics/curve.h"
#include "training/member_rows.h"
#include "training/text_evaluator.h"
#include "training/training_data.h"

namespace netling {

/// Scores a model in training, and makes the choices that follow from held-out rows: its threshold
/// and its temperature. It refuses a part without rows.
class Evaluator {
 public:
  /// All three must outlive it.
  Evaluator(Model& model, const TrainingData& data, const EnsembleRows& rows)
      : model_(model), data_(data), rows_(rows) {
    if (data.encoded.windows) text_.emplace(model, data);
  }

  /// What scores a language model. Null for the others.
  [[nodiscard]] TextEvaluator* text() { return text_ ? &*text_ : nullptr; }

  /// After the weights or the recipe changed.
  void forget();
  /// The same, but its choices stand.
  void forget_outcomes();
  /// Brings the model's threshold up to date, and when `is_trained` its temperature too.
  void settle(bool is_trained);

  /// The members that answer for a part: for the validation rows, those that never saw them.
  [[nodiscard]] Answering answering(Part part) const;

  /// With `limit`, an evenly spread sample of at most that many rows.
  Outcomes outcomes(Part part, std::size_t limit = 0);
  Scores scores(Part part, std::optional<float> threshold = {});
  /// Of an even sample of the training rows.
  Scores sampled_scores(std::size_t rows);
  /// For `label` against the rest: by default the positive class, or else the first.
  Curves curves(Part part, const std::optional<std::string>& label);

  /// The most rows whose outcomes are worth holding at once, or 0 for any number.
  [[nodiscard]] std::size_t most_held_rows() const;

  /// How the threshold was chosen, if it was.
  [[nodiscard]] std::optional<std::string> threshold_note() const;

 private:
  /// With fewer validation rows of a rare class, the training rows help to choose its threshold.
  static constexpr std::ptrdiff_t enough_events = 10;

  Outcomes evaluate(Part part, std::span<const Row> rows, const Answering& how);
  /// The outcomes of a whole part, kept until forget().
  Outcomes& whole(Part part);
  [[nodiscard]] Scores scores_of(const Outcomes& outcomes) const;

  void add_last_season(Part part, const Outcomes& outcomes, Scores& scores);
  [[nodiscard]] bool are_too_many(std::size_t rows) const {
    return most_held_rows() > 0 && rows > most_held_rows();
  }
  /// The same scores for such rows, in block_scores.cpp.
  Scores scores_in_blocks(Part part, std::span<const Row> rows);
  [[nodiscard]] Scores trimmed_for_fold(Scores scores) const;

  void choose_temperature();
  [[nodiscard]] bool chooses_threshold() const;
  /// What a threshold is chosen on, when the validation rows hold so many `events` of a rare class.
  Outcomes threshold_outcomes(std::ptrdiff_t events);
  void choose_threshold();
  [[nodiscard]] std::ptrdiff_t count_rare(std::span<const Row> rows) const;
  /// Whether members hold out some of the training rows.
  [[nodiscard]] bool holds_out_training_rows() const;

  // The same choices for several labels, in label_thresholds.cpp.
  [[nodiscard]] bool has_several_labels() const {
    return model_.encoder().task() == Task::multi_label;
  }
  float label_temperature();
  void choose_label_thresholds();
  [[nodiscard]] std::optional<std::string> label_threshold_note() const;

  Model& model_;
  const TrainingData& data_;
  const EnsembleRows& rows_;
  bool is_settled_ = false;
  std::optional<TextEvaluator> text_;
  std::array<std::optional<Outcomes>, all_parts.size()> outcomes_;
  std::array<std::optional<Scores>, all_parts.size()> block_scores_;
  std::array<std::optional<SeasonScores>, all_parts.size()> last_seasons_;
};

}  // namespace netling
