#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "training/ensemble.h"
#include "training/evaluator.h"

namespace netling {

class Choice;

/// Why a run's recipe no longer leads to its weights.
struct Departures {
  bool edited = false;        ///< Weights were set, or a step was taken, by hand.
  bool unrecorded = false;    ///< The settings changed more often than a recipe holds.
  std::int64_t streamed = 0;  ///< How many rows it was given to learn one by one.
};

/// One model in training: the choice of its network, then its members' steps, and the changes that
/// are made on the way. Run is the same with JSON at its edges, and says what each call does.
class Training {
 public:
  Training(const Dataset& data, const StatedRecipe& recipe, const RunOptions& options);
  ~Training();
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;

  bool advance(std::int64_t steps, double seconds);
  /// Ends the choice among candidates now, if it is still open.
  void choose();
  Trace trace(std::span<const Row> rows, bool apply);
  /// The recipe also takes the threshold, or those by label, of `thresholds`.
  void set(const LiveValues& values, const Recipe& thresholds);
  void replay();

  [[nodiscard]] const TrainingData& data() const { return data_; }
  [[nodiscard]] const Recipe& recipe() const { return course_->model.settings(); }
  [[nodiscard]] const Json& recipe_json() const { return course_->model.recipe(); }
  [[nodiscard]] const Ensemble& ensemble() const { return course_->ensemble; }
  [[nodiscard]] RunProgress progress() const;
  [[nodiscard]] Departures departures() const;

  // Each of these three is brought up to date with the weights.
  Model& model();
  Evaluator& evaluator();
  Ensemble& ensemble();

  /// After members were put in another state, as by a checkpoint.
  void take_up_members(Departures departures);
  /// After they learnt from so many rows one by one. The threshold and the temperature stay.
  void take_up_learning(std::int64_t rows);
  /// The training cannot be used afterwards.
  Model release() &&;

 private:
  /// What replaying makes anew.
  struct Course {
    Course(Recipe recipe, const TrainingData& data);

    Model model;
    Ensemble ensemble;
    Evaluator evaluator;
    Departures departures;
    std::int64_t edits = 0;  ///< The model's, that have been taken up.
    LiveValues untried;      ///< The settings that were set after the last step.
  };

  void start(Recipe recipe);
  /// Returns whether the choice is made.
  bool advance_choice(const TimeLimit& limit);
  void advance_to(std::int64_t step, const TimeLimit& limit);
  /// Whether all steps are taken, and a text's last scores are still to be worked out.
  [[nodiscard]] bool is_scoring() const;
  void take_up_edits();

  TrainingData data_;
  std::unique_ptr<Course> course_;
  bool is_choosing_;
  std::unique_ptr<Choice> choice_;  // from its first step on
};

}  // namespace netling
