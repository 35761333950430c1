#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/fields.h"
#include "data/encoder.h"
#include "metrics/scores.h"

namespace netling {

/// A recipe as it leaves the core.
using RecipeJson = Json;

enum class Part : std::uint8_t { train, validation, test };
constexpr const char* names_of(Part /*part*/) { return "train, validation, test"; }
inline constexpr std::array all_parts{Part::train, Part::validation, Part::test};

enum class Headline : std::uint8_t { accuracy, average_precision, r2, f1, perplexity };
constexpr const char* names_of(Headline /*score*/) {
  return "accuracy, averagePrecision, r2, f1, perplexity";
}

/// The number of rows in each part.
struct RowCounts {
  double train = 0;
  double validation = 0;
  double test = 0;
  NETLING_FIELDS(train, validation, test)
};

/// How a model's intervals do.
struct IntervalScores {
  /// The share of new rows that they are meant to cover.
  double level = 0;
  /// The held-out rows that they come from.
  double rows = 0;
  /// The share of the test rows that they do cover, and their mean width there.
  Measure coverage;
  Measure width;
  NETLING_FIELDS(level, rows, coverage, width)
};

struct Report {
  Task task = Task::classification;
  RowCounts rows;
  Scores train;
  std::optional<Scores> validation;
  std::optional<Scores> test;
  std::optional<Folds> folds;
  /// Only in a model's report, and not in a run's.
  std::optional<IntervalScores> intervals;
  /// The score to read first.
  Headline headline = Headline::accuracy;
  /// Whether the best held-out rows show the model to be better than guessing, beyond chance.
  std::optional<bool> beats_guessing;
  std::optional<std::vector<std::string>> labels;
  std::optional<std::string> positive;
  Measure threshold;
  /// For several labels: the probability from which each is answered.
  std::optional<Named<double>> thresholds;
  /// Where it is not 1: above 1 it made the probabilities less sure, and below 1 surer.
  Measure temperature;
  /// True when the model was trained again on all rows, and the held-out scores predate that.
  std::optional<bool> refit;
  /// True when the recipe does not reproduce the run. A note says why.
  std::optional<bool> edited;
  /// True when a model's weights were edited after these scores were measured.
  std::optional<bool> outdated;
  /// The resolved recipe, with every default written out.
  RecipeJson recipe;
  /// Epochs run: by the member that ran longest, in an ensemble.
  double epochs = 0;
  /// The epoch whose weights early stopping kept: the members' mean, in an ensemble.
  Measure best_epoch;
  /// Some text that a language model wrote.
  std::optional<std::string> sample;
  /// The share of that which is copied from the training text, from 0 to 1.
  Measure recited;
  /// For each number of an autoencoder's code: the low and the high end of 98% of the training
  /// rows.
  std::optional<std::vector<std::vector<double>>> code_range;
  std::vector<std::string> notes;
  NETLING_FIELDS(task, rows, train, validation, test, folds, intervals, headline, beats_guessing,
                 labels, positive, threshold, thresholds, temperature, refit, edited, outdated,
                 recipe, epochs, best_epoch, sample, recited, code_range, notes)

  /// Null for a part without rows.
  [[nodiscard]] const Scores* scores(Part part) const {
    if (part == Part::train) return &train;
    const std::optional<Scores>& held_out = part == Part::test ? test : validation;
    return held_out ? &*held_out : nullptr;
  }
  /// The part to judge a model by: the test rows, or else the best that there are.
  [[nodiscard]] Part judged_part() const {
    return test ? Part::test : validation ? Part::validation : Part::train;
  }
};

}  // namespace netling
