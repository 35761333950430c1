#include "training/earlier_settings.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace netling {
namespace {

LiveValues last_values(const Recipe& recipe) {
  return {recipe.optimizer.learning_rate, recipe.batch_size, recipe.l1, recipe.l2, recipe.epochs};
}

void drop_empty_entries(Recipe& recipe) {
  std::erase_if(recipe.earlier_settings,
                [](const EarlierSettings& entry) { return is_empty(entry.values); });
}

/// `epoch` with just enough decimals to name one of an epoch's `rows`.
double short_epoch(double epoch, std::size_t rows) {
  double scale = 1;
  while (scale < 2 * static_cast<double>(rows)) scale *= 10;
  return std::round(epoch * scale) / scale;
}

}  // namespace

bool is_empty(const LiveValues& values) {
  return std::ranges::none_of(live_settings,
                              [&](LiveSetting setting) { return (values.*setting).has_value(); });
}

Recipe with_values(Recipe recipe, const LiveValues& values) {
  recipe.optimizer.learning_rate = values.learning_rate.value_or(recipe.optimizer.learning_rate);
  recipe.batch_size = values.batch_size.value_or(recipe.batch_size);
  recipe.l1 = values.l1.value_or(recipe.l1);
  recipe.l2 = values.l2.value_or(recipe.l2);
  recipe.epochs = values.epochs.value_or(recipe.epochs);
  return recipe;
}

Recipe recipe_after(Recipe recipe, std::size_t passed) {
  const std::vector<EarlierSettings> entries = std::exchange(recipe.earlier_settings, {});
  // From the last back, so that the value which ends soonest stays.
  for (std::size_t left = entries.size(); left > passed; --left) {
    recipe = with_values(std::move(recipe), entries[left - 1].values);
  }
  return recipe;
}

void forget_earlier_values(Recipe& recipe, LiveSetting setting) {
  for (EarlierSettings& entry : recipe.earlier_settings) (entry.values.*setting).reset();
  drop_empty_entries(recipe);
}

std::int64_t end_of_entry(const Recipe& recipe, std::size_t entry, std::size_t rows) {
  if (entry >= recipe.earlier_settings.size()) return std::numeric_limits<std::int64_t>::max();
  return std::llround(recipe.earlier_settings[entry].until * static_cast<double>(rows));
}

std::size_t entries_ended_by(const Recipe& recipe, std::int64_t examples, std::size_t rows) {
  std::size_t count = 0;
  while (end_of_entry(recipe, count, rows) <= examples) ++count;
  return count;
}

Recipe with_change(const Recipe& recipe, const LiveValues& values, const Moment& now) {
  Recipe changed = with_values(recipe, values);
  std::vector<EarlierSettings>& entries = changed.earlier_settings;
  EarlierSettings ended{.until = short_epoch(now.epoch, now.rows)};
  for (const LiveSetting setting : live_settings) {
    const std::optional<double> value = values.*setting;
    if (!value) continue;
    // A value that no step has used leaves no trace, but a number of epochs may have ended the run.
    const bool is_epochs = setting == &LiveValues::epochs;
    const std::int64_t seen = is_epochs && now.examples > 0 ? now.examples : now.examples - 1;
    const std::size_t used = entries_ended_by(recipe, seen, now.rows);
    for (std::size_t i = used; i < entries.size(); ++i) (entries[i].values.*setting).reset();

    const std::optional<double> old = last_values(recipe_after(recipe, used)).*setting;
    const bool only_moves_end = is_epochs && !recipe.early_stopping &&
                                !recipe.schedule.spans_epochs() && *value >= now.epoch;
    if (now.examples > 0 && old != value && !only_moves_end) ended.values.*setting = old;
  }
  const std::size_t passed = entries_ended_by(recipe, now.examples, now.rows);
  if (passed > 0) ended.until = std::max(ended.until, entries[passed - 1].until);
  entries.insert(entries.begin() + static_cast<std::ptrdiff_t>(passed), ended);
  drop_empty_entries(changed);
  return changed;
}

}  // namespace netling
