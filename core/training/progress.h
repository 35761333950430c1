#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/fields.h"
#include "training/mutation.h"

namespace netling {

/// `running` and `failed` are known only to what drives a run in a worker.
enum class RunState : std::uint8_t { ready, running, paused, done, diverged, failed };
constexpr const char* names_of(RunState /*state*/) {
  return "ready, running, paused, done, diverged, failed";
}

/// What comes before or after the training itself.
enum class Stage : std::uint8_t { download, features, choosing, folds, refit };
constexpr const char* names_of(Stage /*stage*/) {
  return "download, features, choosing, folds, refit";
}

struct RunProgress {
  RunState state = RunState::ready;
  /// In a step of an ensemble, each member that has not stopped takes one.
  double step = 0;
  /// Epochs done, with the fraction of the current one, out of `epochs`.
  double epoch = 0;
  double epochs = 0;
  double examples = 0;
  /// The latest point of the history.
  Measure loss;
  Measure score;
  Measure validation_loss;
  Measure validation_score;
  std::optional<Mutation> mutation;
  /// True once the recipe no longer reproduces the run, as after `setWeight`.
  std::optional<bool> edited;
  /// While it is `choosing` among networks, the recipe and the weights are provisional.
  std::optional<Stage> stage;
  /// The share that is done of the choice, or of a base's download or features.
  Measure stage_done;
  /// Why a run diverged or failed, with `path` and `remedy` as an error has them. Also why a
  /// download starts again.
  std::optional<std::string> message;
  std::optional<std::string> path;
  std::optional<std::string> remedy;
  NETLING_FIELDS(state, step, epoch, epochs, examples, loss, score, validation_loss,
                 validation_score, mutation, edited, stage, stage_done, message, path, remedy)
};

}  // namespace netling
