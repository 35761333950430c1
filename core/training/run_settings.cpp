#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "common/schema.h"
#include "model/recipe.h"
#include "training/earlier_settings.h"
#include "training/run_state.h"

namespace netling {
namespace {

/// The checked recipe that has `settings` as its last values.
Json with_live_settings(Json recipe, const Json& settings) {
  if (!settings.is_object()) refuse(code::bad_argument, {"Settings come as an object."});
  for (auto entry = settings.begin(); entry != settings.end(); ++entry) {
    const std::string& key = entry.key();
    if (!is_live(key)) {
      const std::vector<std::string> names(live_settings.begin(), live_settings.end());
      refuse(code::bad_recipe, {key, ": cannot change during a run. ", suggest(key, names)});
    }
    live_setting(recipe, key) = *entry;
  }
  return check_recipe(recipe);
}

/// `epoch` with just enough decimals to name one of an epoch's `rows`.
double short_epoch(double epoch, std::size_t rows) {
  double scale = 1;
  while (scale < 2 * static_cast<double>(rows)) scale *= 10;
  return std::round(epoch * scale) / scale;
}

}  // namespace

std::int64_t Run::State::end_of(std::size_t entry) const {
  const Json& entries = earlier_settings(model.recipe());
  if (entry >= entries.size()) return all_steps;
  return std::llround(entries[entry]["until"].get<double>() *
                      static_cast<double>(setup.split.train.size()));
}

std::size_t Run::State::entries_ended_by(std::int64_t seen) const {
  std::size_t count = 0;
  while (end_of(count) <= seen) ++count;
  return count;
}

void Run::State::configure() {
  const Json recipe = recipe_after(model.recipe(), course.passed);
  trainer->configure(recipe);
  epochs = recipe["epochs"];
  course.next_change = end_of(course.passed);
  pace = 1;
}

void Run::State::find_settings() {
  // An epoch is validated before the settings change at its end.
  course.passed = entries_ended_by(trainer->position().examples - (validation_due() ? 1 : 0));
  configure();
}

void Run::State::take_up_settings() {
  const std::int64_t before = epochs;
  configure();
  if (course.done && epochs > before) {
    course.done = false;
    if (course.stopping) course.stopping->renew(trainer->position().epoch);
  }
  keep_if_healthy();
  conclude_if_over();
}

void Run::State::follow_recipe() {
  conclude_if_over();
  while (course.advice.empty() && !validation_due() &&
         trainer->position().examples >= course.next_change) {
    ++course.passed;
    take_up_settings();
  }
}

Json Run::State::replace_from_now(Json& entries, const std::string& setting,
                                  const Json& value) const {
  const std::int64_t seen = trainer->position().examples;
  // A value that no step has used leaves no trace, but a number of epochs may have ended the run.
  const bool is_epochs = setting == "epochs";
  const std::size_t used = entries_ended_by(is_epochs && seen > 0 ? seen : seen - 1);
  for (std::size_t i = used; i < entries.size(); ++i) entries[i].erase(setting);

  Json until_now = recipe_after(model.recipe(), used);
  const Json& old = live_setting(until_now, setting);
  const bool only_moves_end = is_epochs && !course.stopping &&
                              until_now["schedule"]["type"] != "cosine" &&
                              value.get<double>() >= epoch();
  return seen == 0 || old == value || only_moves_end ? Json() : old;
}

void Run::set(const Json& settings) {
  State& run = *state_;
  Json recipe = with_live_settings(run.model.recipe(), settings);
  check_class_settings(recipe, run.setup.encoder.labels());
  check_trainable(recipe);
  run.take_up_edits();
  run.trainer->configure(recipe);  // may refuse a batch that is too large
  run.configure();

  const Json& threshold = run.model.recipe_["threshold"] = recipe["threshold"];
  run.model.decision_.threshold = threshold.is_number() ? threshold.get<float>() : 0.5F;
  if (settings.size() == (settings.contains("threshold") ? 1 : 0)) return;

  // A replay meets this change after the epoch's validation, so that is finished first.
  run.course.advice.clear();
  advance(0);

  Json entries = earlier_settings(recipe);
  Json entry;
  entry["until"] = short_epoch(run.epoch(), run.setup.split.train.size());
  for (auto setting = settings.begin(); setting != settings.end(); ++setting) {
    if (setting.key() == "threshold") continue;
    const Json old = run.replace_from_now(entries, setting.key(), *setting);
    if (!old.is_null()) entry[setting.key()] = old;
    run.course.untried[setting.key()] = true;
  }
  entries.insert(entries.begin() + static_cast<std::ptrdiff_t>(run.course.passed), entry);
  put_earlier_settings(recipe, std::move(entries));
  if (std::ssize(earlier_settings(recipe)) > limits::setting_changes) run.course.unrecorded = true;
  if (run.course.unrecorded) recipe.erase("earlierSettings");

  run.model.recipe_ = check_recipe(recipe);
  run.course.passed = run.entries_ended_by(run.trainer->position().examples);
  run.take_up_settings();
}

void Run::replay() {
  State& run = *state_;
  const Json& untried = run.course.untried;
  for (auto setting = untried.begin(); setting != untried.end(); ++setting) {
    forget_earlier_values(run.model.recipe_, setting.key());
  }
  run.restart();
}

}  // namespace netling
