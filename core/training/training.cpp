#include "training/training.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "training/choice.h"
#include "training/from/starting_point.h"

namespace netling {
namespace {

const TimeLimit no_limit(std::numeric_limits<double>::infinity());

Model first_model(Recipe recipe, const TrainingData& data) {
  Model model(std::move(recipe), data.setup.encoder, data.options.context);
  if (data.options.from) take_weights(model, *data.options.from);
  return model;
}

}  // namespace

Training::Course::Course(Recipe recipe, const TrainingData& data)
    : model(first_model(std::move(recipe), data)),
      ensemble(model, data),
      evaluator(model, data, ensemble.rows()) {
  model.set_familiarity(data.familiarity);
}

Training::Training(const Dataset& data, const StatedRecipe& recipe, const RunOptions& options)
    : data_(data, recipe, options), is_choosing_(data_.setup.candidates.size() > 1) {
  start(data_.setup.candidates[0].recipe);
}

Training::~Training() = default;

void Training::start(Recipe recipe) {
  course_.reset();  // first, so that there is never the memory of two
  course_ = std::make_unique<Course>(std::move(recipe), data_);
}

bool Training::advance_choice(const TimeLimit& limit) {
  take_up_edits();
  if (!is_choosing_) return true;
  if (!choice_) choice_ = std::make_unique<Choice>(data_);
  if (choice_->advance(limit)) return false;
  start(choice_->best());
  is_choosing_ = false;
  choice_.reset();
  return true;
}

void Training::choose() { advance_choice(no_limit); }

bool Training::advance(std::int64_t steps, double seconds) {
  const TimeLimit limit(seconds);
  take_up_edits();
  if (is_choosing_ && (steps <= 0 || !advance_choice(limit))) return true;
  const std::int64_t from = course_->ensemble.step();
  advance_to(from + std::clamp<std::int64_t>(steps, 0, std::int64_t{1} << 62), limit);
  if (is_scoring()) return course_->evaluator.text()->advance(limit);
  return course_->ensemble.step_here().has_value();
}

bool Training::is_scoring() const {
  const TextEvaluator* const text = course_->evaluator.text();
  return text != nullptr && !text->is_finished() && !ensemble().is_active() &&
         !ensemble().divergence();
}

void Training::advance_to(std::int64_t step, const TimeLimit& limit) {
  Ensemble& ensemble = course_->ensemble;
  const bool takes_steps = step > ensemble.step();
  if (!ensemble.advance_to(step, limit)) return;
  course_->evaluator.forget();
  if (takes_steps) course_->untried = {};
}

Trace Training::trace(std::span<const Row> rows, bool apply) {
  const Setup& setup = data_.setup;
  if (data_.encoded.windows) refuse(code::bad_argument, {"A language model cannot be traced."});
  for (const Row row : rows) {
    if (std::ranges::binary_search(apply ? setup.split.train : setup.problem.rows(), row)) continue;
    refuse(code::bad_argument,
           {"Row ", row,
            apply ? " is not a training row, so no step may be taken on it."
                  : " is not in the data, or has no target."},
           {}, {"options.rows"});
  }
  if (apply) {
    choose();
    course_->ensemble.recall();
  }
  Member& first = ensemble().first();
  advance_to(course_->ensemble.step(), no_limit);
  if (!apply || !first.is_active()) return first.trace(rows, false);

  Trace trace = first.trace(rows, true);
  // It may be on other rows than the next batch's, and it rounds differently.
  if (!recipe().optimizer.mutates()) course_->departures.edited = true;
  course_->untried = {};
  course_->evaluator.forget();
  if (!first.divergence()) advance_to(first.position().step, no_limit);
  return trace;
}

void Training::set(const LiveValues& values, const Recipe& thresholds) {
  choose();
  Course& course = *course_;
  const auto& members = course.ensemble.members();
  Recipe changed = recipe();
  changed.threshold = thresholds.threshold;
  changed.label_thresholds = thresholds.label_thresholds;
  check_class_settings(changed, data_.setup.encoder);

  course.ensemble.recall();
  if (!is_empty(values)) {
    for (const auto& member : members) member->check(with_values(changed, values));
    for (const auto& member : members) member->forget_divergence();
    // A replay meets this change after the epoch's validation, so that is finished first.
    advance_to(0, no_limit);
    changed = with_change(changed, values, course.ensemble.leader().moment());
    if (std::ssize(changed.earlier_settings) > limits::setting_changes) {
      course.departures.unrecorded = true;
    }
    if (course.departures.unrecorded) changed.earlier_settings.clear();
  }
  course.model.set_recipe(std::move(changed));
  course.evaluator.forget();
  if (is_empty(values)) return;

  for (const LiveSetting setting : live_settings) {
    if (values.*setting) course.untried.*setting = values.*setting;
  }
  for (const auto& member : members) member->take_up_recipe();
  course.ensemble.reset_pace();
}

void Training::replay() {
  Recipe repeated = recipe();
  for (const LiveSetting setting : live_settings) {
    if (course_->untried.*setting) forget_earlier_values(repeated, setting);
  }
  start(std::move(repeated));
}

void Training::take_up_edits() {
  Course& course = *course_;
  if (course.edits == course.model.edits()) return;
  course.edits = course.model.edits();
  course.departures.edited = true;
  course.ensemble.recall();
  course.evaluator.forget();
  for (const auto& member : course.ensemble.members()) member->take_up_edits();
  // A network that someone has edited is the one to train.
  is_choosing_ = false;
  choice_.reset();
}

Departures Training::departures() const {
  Departures departures = course_->departures;
  if (course_->edits != course_->model.edits()) departures.edited = true;
  return departures;
}

RunProgress Training::progress() const {
  RunProgress progress = course_->ensemble.progress();
  if (is_scoring()) progress.state = RunState::paused;
  const auto [edited, unrecorded, streamed] = departures();
  if (edited || unrecorded || streamed > 0) progress.edited = true;
  if (is_choosing_ && !edited) {
    progress.stage = Stage::choosing;
    progress.stage_done = choice_ ? choice_->share_done() : 0;
  }
  return progress;
}

Ensemble& Training::ensemble() {
  take_up_edits();
  return course_->ensemble;
}

Evaluator& Training::evaluator() {
  const bool is_trained = !ensemble().is_active() && !ensemble().divergence();
  course_->evaluator.settle(is_trained);
  return course_->evaluator;
}

Model& Training::model() {
  evaluator();
  return course_->model;
}

void Training::take_up_members(Departures departures) {
  course_->departures = departures;
  course_->evaluator.forget();
}

Model Training::release() && {
  Model finished = std::move(model());
  course_.reset();
  return finished;
}

}  // namespace netling
