#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/encoder.h"
#include "data/problem.h"
#include "metrics/report.h"
#include "model/model.h"
#include "training/defaults.h"

namespace netling {

struct Continuation;
struct StartingPoint;

struct RunOptions {
  Context context{};
  std::optional<Dataset> test{};  ///< A separate test set.
  /// Trains one fold in place of the recipe's split. Its held-out rows are the test part.
  std::optional<Fold> fold{};
  /// Someone is looking at the curves, so scores are measured more often. No weight depends on it.
  bool watched = false;
  /// Only the validation scores are wanted, so members that have no part in them are not trained.
  bool validation_only = false;
  /// A checkpoint's encoder, whose weights need the inputs that they were trained on.
  std::optional<Encoder> encoder{};
  /// Nothing will be trained, so a base needs no weights and computes no features.
  bool only_plans = false;
  /// The starting_point() of a model to go on from.
  std::shared_ptr<const StartingPoint> from{};
};

/// A recipe as it was stated, over that of the model to go on from.
StatedRecipe stated_recipe(const Dataset& data, const Json& recipe, const RunOptions& options);

/// What a recipe means for one data set. Making it refuses a recipe that cannot work, and trains
/// nothing.
struct Setup {
  Setup(const Dataset& data, const StatedRecipe& given, const RunOptions& options);

  std::shared_ptr<const Continuation> continuation;  ///< With `from`.
  Problem problem;
  Split split;
  Encoder encoder;
  int rare_class;  ///< Of two classes, the one with under a tenth of the rows. Otherwise -1.
  PictureTraits pictures;
  bool has_skewed_target = false;
  /// Resolved recipes. If there are several, a run begins by choosing among them.
  std::vector<Candidate> candidates;
  std::optional<Encoded> separate_test;

  [[nodiscard]] Workload workload() const;
  /// What reading and preparing the data dropped, changed or noticed.
  [[nodiscard]] std::vector<std::string> notes() const;
  [[nodiscard]] RowCounts row_counts() const;
  [[nodiscard]] const std::vector<Row>& rows(Part part) const;
  /// As Problem::cases().
  [[nodiscard]] double cases(Part part) const;
  /// The score to read first.
  [[nodiscard]] Headline headline() const;
};

/// Refuses a `threshold`, `temperature` or `classWeights` about classes that the target lacks.
void check_class_settings(const Recipe& recipe, const Encoder& encoder);

}  // namespace netling
