#pragma once

#include <array>
#include <optional>
#include <vector>

#include "data/language/pairs.h"
#include "data/language/windows.h"
#include "metrics/report.h"
#include "training/time_limit.h"
#include "training/training_data.h"

namespace netling {

/// Scores a language model in training. All of the validation text can take as long as much of the
/// training, so that is done in pieces once training is over. Until then, and for the training
/// text, scores are of an even sample unless all is quick.
class TextEvaluator {
 public:
  /// Both must outlive it.
  TextEvaluator(Model& model, const TrainingData& data);

  /// After the weights changed.
  void forget();
  /// Goes on with the scores of a trained model. Returns whether there is more to do.
  bool advance(const TimeLimit& limit);
  [[nodiscard]] bool is_finished() const { return finals_[0].is_done() && finals_[1].is_done(); }

  void set_trained(bool is_trained) { is_trained_ = is_trained; }
  Scores scores(Part part);
  /// Adds a sample of what the model writes, and says what the scores and the sample show.
  void add_findings(Report& report);

 private:
  /// The rows that a trained model is scored on, and the outcomes of the first of them.
  struct Scoring {
    std::vector<Row> rows;
    Outcomes outcomes{};

    [[nodiscard]] bool is_done() const { return outcomes.rows.size() == rows.size(); }
  };

  [[nodiscard]] const Windows& windows() const { return *data_.encoded.windows; }
  /// About as many rows as take this many multiply-adds, and at least a few.
  [[nodiscard]] double rows_for(double work) const;
  void score_piece(Scoring& scoring);
  const CountingLosses& counting(Part part);

  Model& model_;
  const TrainingData& data_;
  bool is_trained_ = false;
  std::array<Scoring, 2> finals_;  // these two are by Part
  std::optional<std::array<CountingLosses, 2>> counting_;
};

}  // namespace netling
