#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "training/early_stopping.h"
#include "training/run.h"
#include "training/trainer.h"

namespace netling {

/// What Run::set() can change.
inline constexpr std::array<std::string_view, 6> live_settings{
    "learningRate", "batchSize", "l1", "l2", "epochs", "threshold"};

inline bool is_live(std::string_view setting) {
  return std::ranges::find(live_settings, setting) != live_settings.end();
}

/// What a Run holds. run.cpp takes commands, run_training.cpp trains, run_settings.cpp changes
/// settings on the way, run_scores.cpp and run_inspection.cpp look at the weights, and
/// run_checkpoint.cpp saves and resumes.
struct Run::State {
  State(Dataset source, const Json& recipe, RunOptions run_options);

  // What stays the same from start to end.
  Dataset data;
  RunOptions options;
  Setup setup;
  Encoded encoded;
  Examples examples;
  std::vector<double> class_rows;  ///< How many training rows each class has.
  std::vector<float> class_weights;
  double cost;  ///< row_cost() of the network.
  bool mutates;
  /// The samples that the curves are measured on, and a smaller one to test the weights' health.
  std::vector<Row> curve_train, curve_validation, probe;

  Model model;
  std::unique_ptr<Trainer> trainer;
  std::int64_t epochs = 0;

  /// What replaying resets.
  struct Course {
    History history{1};
    std::optional<EarlyStopping> stopping;
    Outcomes validated;  ///< The rows done so far of the validation that follows an epoch.
    Json mutation;       ///< The last one tried.
    bool done = false;
    double temperature = 1;  ///< What the output layer was divided by at the end.
    std::string advice;      ///< Set when the run has diverged.

    std::size_t passed = 0;  ///< How many of the recipe's earlier settings have ended.
    std::int64_t next_change = all_steps;  ///< In examples.
    Json untried;             ///< Its keys are the settings that were set after the last step.
    bool edited = false;      ///< Weights were set, or a step was taken, by hand.
    bool unrecorded = false;  ///< The settings changed more often than a recipe holds.

    Trainer::Snapshot snapshot;  ///< Healthy weights to go back to.
    std::optional<EarlyStopping> snapshot_stopping;
    std::optional<double> first_probe_loss;
    std::int64_t probed_at = 0;  ///< These two count examples.
    std::int64_t measured_at = 0;
  } course;

  std::int64_t pace = 1;  ///< Steps between looks at the clock.
  std::array<std::optional<Outcomes>, part_names.size()> judged;  ///< Of the present weights.
  std::array<std::optional<Json>, part_names.size()> last_seasons;

  // run_training.cpp

  /// Builds the trainer and starts the course, on the network as it is.
  void start();
  void restart();
  [[nodiscard]] bool active() const { return !course.done && course.advice.empty(); }
  /// Epochs done, with the fraction of the current one.
  [[nodiscard]] double epoch() const;
  [[nodiscard]] std::int64_t steps_to_point() const;
  /// Steps until there is something to do besides training.
  [[nodiscard]] std::int64_t steps_to_pause() const;
  /// Does what follows some steps of mean loss `loss`, which began at `before`.
  void record(double loss, const Position& before, bool at_point);
  /// The point that the steps since the last one would make, without scores.
  [[nodiscard]] HistoryPoint open_point() const;
  [[nodiscard]] bool validation_due() const;
  void validate_some();
  void conclude_if_over();
  void calibrate();
  void keep_if_healthy();
  void diverge();
  /// For what the loss does not show. Returns whether the run diverged.
  bool diverge_if_overflowed();
  void add_point(bool last);
  [[nodiscard]] Decision curve_decision() const;
  double probe_loss();
  void weights_changed();
  void take_up_edits();

  // run_settings.cpp

  /// The number of examples at which one of the recipe's earlier settings ends.
  [[nodiscard]] std::int64_t end_of(std::size_t entry) const;
  [[nodiscard]] std::size_t entries_ended_by(std::int64_t seen) const;
  /// Gives the trainer the settings that hold now.
  void configure();
  /// The same after a jump to another position.
  void find_settings();
  /// The same after a change, which may end the run or reopen it.
  void take_up_settings();
  /// Does what the recipe asks for at this position: ends the run, or changes its settings.
  void follow_recipe();
  /// Takes `setting` out of the `entries` that are still to end. Returns what it was until now, or
  /// null if a replay can do with the new `value`.
  Json replace_from_now(Json& entries, const std::string& setting, const Json& value) const;

  // run_scores.cpp

  [[nodiscard]] const std::vector<Row>& rows_of(Part part) const;
  /// What those rows are rows of: the data, or a separate test set.
  [[nodiscard]] const Encoded& encoded_of(Part part) const;
  Outcomes evaluate(Part part, std::span<const Row> rows);
  /// The outcomes of a whole part, kept until the weights change.
  Outcomes& judge(Part part);
  [[nodiscard]] bool chooses_threshold() const;
  /// How many of the training or validation rows are of the rare class.
  [[nodiscard]] std::ptrdiff_t rare_rows(Part part) const;
  [[nodiscard]] std::string threshold_note() const;
  /// Brings the model's threshold up to date with its weights.
  void settle();
  [[nodiscard]] Json scores_of(const Outcomes& outcomes) const;
  /// Those of a whole part, which also stand beside repeating the last season.
  Json scores_of(const Outcomes& outcomes, Part part);
};

}  // namespace netling
