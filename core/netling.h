#pragma once

// Netling's C++ interface. docs/cpp.md has examples. Every refusal is a netling::Error.

#include <filesystem>
#include <functional>
#include <optional>

#include "common/error.h"
#include "common/json.h"
#include "data/dataset.h"
#include "explanation/dependence.h"
#include "explanation/explain.h"
#include "layers/registry.h"
#include "model/autoencoder.h"
#include "model/generation.h"
#include "model/language_views.h"
#include "model/model.h"
#include "model/recipe.h"
#include "network/neurons.h"
#include "training/from/starting_point.h"
#include "training/run.h"

namespace netling {

struct TrainOptions {
  std::optional<Dataset> test{};  ///< A separate test set.
  int threads = 1;                ///< The results are the same for any number.
  Registry registry{};            ///< Activations and input functions of your own.
  int folds = 0;                  ///< Also cross-validate, into the report's `folds`.
  bool refit = false;             ///< Afterwards train on all rows, and keep the held-out scores.
  /// Called about ten times a second, but not for folds, with Run::progress(). Throw from it to
  /// stop.
  std::function<void(const Json&)> on_progress{};
  /// A model to go on from, with its recipe and its encoder. search() does not take one.
  const Model* from = nullptr;
};

/// Reads a UTF-8 table or text, or an IDX or npy file with its labels.
Dataset load_data(const std::filesystem::path& file, const std::filesystem::path& labels = {},
                  const ReadOptions& options = {});

/// Opens the recipe's pretrained base, and computes the features that `data` and the test set do
/// not have yet. Gives the recipe with that base resolved. The functions below do this by
/// themselves, so it is needed only before plan() or a Run. Nothing is downloaded: `small` and
/// `large` are looked for where the command keeps them.
Json prepare_base(const Dataset& data, const Json& recipe, const TrainOptions& options = {});

/// Trains to the end. A run that diverges is refused with advice.
Model train(const Dataset& data, const Json& recipe, const TrainOptions& options = {});

/// `{mean, deviation, each}` of the scores on each fold's held-out rows. Folds run in parallel on
/// `options.threads`; `options.folds` is 10 when it is left at 0.
Json cross_validate(const Dataset& data, const Json& recipe, const TrainOptions& options = {});

/// Trains variants of a recipe in parallel. Returns `{recipe, validation}` for each, best first.
/// One that diverges is left out.
Json search(const Dataset& data, const Json& recipe, const TrainOptions& options = {});

/// Replaces `file` only once the whole model is written.
void save_model(const Model& model, const std::filesystem::path& file);

Model load_model(const std::filesystem::path& file, const Registry& registry = {}, int threads = 1);

}  // namespace netling
