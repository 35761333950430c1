#include "training/ensemble.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/jobs.h"
#include "training/sampling.h"

namespace netling {
namespace {

EnsembleRows rows_for(const Setup& setup, const Recipe& recipe) {
  if (recipe.members > 1) return deal_members(setup, recipe);
  const double most = recipe.windows.value_or(all_rows);
  return {{{spread_sample(setup.split.train, most), setup.split.validation}}};
}

}  // namespace

Ensemble::Ensemble(Model& model, const TrainingData& data)
    : rows_(rows_for(data.setup, model.settings())), pool_(model.context().pool.get()) {
  const int count = data.options.validation_only ? std::max(rows_.validated, 1) : model.members();
  for (int index = 0; index < count; ++index) {
    members_.push_back(std::make_unique<Member>(model, index, data, rows_.members[index]));
  }
  recall();
}

const Member& Ensemble::leader() const {
  return **std::ranges::max_element(members_, {},
                                    [](const auto& member) { return member->moment().epoch; });
}

const Member& Ensemble::slowest() const {
  // Once all have stopped, the one that stopped last.
  const auto order = [](const auto& member) {
    const std::int64_t step = member->position().step;
    return member->is_active() ? std::pair(0, step) : std::pair(1, -step);
  };
  return **std::ranges::min_element(members_, {}, order);
}

bool Ensemble::is_active() const { return slowest().is_active(); }

const std::optional<Divergence>& Ensemble::divergence() const {
  for (const auto& member : members_) {
    if (member->divergence()) return member->divergence();
  }
  return first().divergence();
}

std::optional<std::int64_t> Ensemble::step_here() const {
  std::optional<std::int64_t> least;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const std::int64_t own = members_[index]->position().step;
    if (loans_[index] == 0 && members_[index]->is_active())
      least = std::min(own, least.value_or(own));
  }
  return least;
}

bool Ensemble::advance_to(std::int64_t last, const TimeLimit& limit) {
  const auto count = static_cast<int>(members_.size());
  const auto has_work = [&] {
    for (int index = 0; index < count; ++index) {
      if (loans_[index] == 0 && members_[index]->is_behind(last)) return true;
    }
    return false;
  };
  bool has_worked = false;
  for (double used = 0; used < 1 && has_work();) {
    has_worked = true;
    const std::int64_t from = step_here().value_or(0);
    const std::int64_t to = limit.is_set() ? std::min(last, from + pace_) : last;
    run_jobs(pool_, count, [&](int index) {
      if (loans_[index] == 0) members_[index]->advance_to(to, limit.is_set());
    });

    // The clock is read every eighth to half of a slice, however long a step takes.
    const double before = std::exchange(used, limit.share_used());
    const std::int64_t taken = std::min(step_here().value_or(to), to) - from;
    if (limit.is_set() && taken == pace_ && used - before < 0.125) pace_ *= 2;
    if (taken > 1 && used - before > 0.5) pace_ = taken / 2;
  }
  return has_worked;
}

RunProgress Ensemble::progress() const {
  RunProgress progress;
  const Member& shown = is_active() ? slowest() : leader();
  const std::optional<Divergence>& diverged = divergence();
  if (is_active()) {
    progress.state = step() == 0 ? RunState::ready : RunState::paused;
  } else {
    progress.state = diverged ? RunState::diverged : RunState::done;
  }
  progress.step = static_cast<double>(step());
  progress.epoch = shown.moment().epoch;
  progress.epochs = static_cast<double>(shown.epochs());

  std::vector<std::vector<HistoryPoint>> each;
  for (const auto& member : members_) {
    progress.examples += static_cast<double>(member->position().examples);
    each.push_back({member->latest()});
    each.back()[0].epoch = 0;
  }
  const HistoryPoint latest = mean_curves(each)[0];
  progress.loss = latest.loss;
  progress.score = latest.score;
  progress.validation_loss = latest.validation_loss;
  progress.validation_score = latest.validation_score;
  progress.mutation = first().mutation();
  if (diverged && !is_active()) {
    progress.message = diverged->message;
    progress.path = diverged->path;
    progress.remedy = diverged->remedy;
  }
  return progress;
}

std::vector<HistoryPoint> Ensemble::history() const {
  std::vector<std::vector<HistoryPoint>> each;
  each.reserve(members_.size());
  for (const auto& member : members_) each.push_back(member->history());
  return each.size() == 1 ? each[0] : mean_curves(each);
}

Measure Ensemble::kept_epoch() const {
  double sum = 0;
  double count = 0;
  for (const auto& member : members_) {
    const std::optional<std::int64_t> epoch = member->kept_epoch();
    sum += static_cast<double>(epoch.value_or(0));
    count += epoch ? 1 : 0;
  }
  return count > 0 && !is_active() ? Measure(std::round(sum / count)) : Measure();
}

}  // namespace netling
