#include "training/member.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// Fetching a number of a row takes as long as this many multiply-adds.
constexpr double fetch_cost = 10;

/// The work in one piece of an epoch's validation: a few milliseconds.
constexpr double validation_work = 1e8;

Recipe with_own_seed(Recipe recipe, int member) {
  recipe.seed = member_seed(recipe, member);
  return recipe;
}

std::optional<EarlyStopping> stopping_for(const Recipe& recipe, const MemberRows& rows,
                                          bool is_trained) {
  if (!recipe.early_stopping || rows.held_out.empty()) return {};
  return EarlyStopping(*recipe.early_stopping, is_trained);
}

}  // namespace

Member::Member(Model& model, int index, const TrainingData& data, const MemberRows& rows)
    : model_(model),
      index_(index),
      data_(data),
      rows_(rows),
      network_(model.network(index)),
      cost_(row_cost(network_.graph().plan)),
      probe_(spread_sample(rows.train, 32)),
      trainer_(network_, data.examples, rows.train, with_own_seed(model.settings(), index),
               data.class_weights),
      stopping_(stopping_for(model.settings(), rows, data.options.from != nullptr)),
      guard_(trainer_, stopping_, data.options.watched),
      curves_(rows.train, stopping_ ? std::span<const Row>() : rows.held_out,
              cost_ + fetch_cost * data.examples.shape.size(), data.options.watched, model.task(),
              [this](std::span<const Row> some) { return evaluate(some); }) {
  if (data.options.from) trainer_.average_from_start();
  // A batch size that cannot work is refused now, and not on the way.
  const Recipe& recipe = model.settings();
  for (std::size_t i = 0; i < recipe.earlier_settings.size(); ++i) {
    if (recipe.earlier_settings[i].values.batch_size) trainer_.configure(recipe_after(recipe, i));
  }
  find_settings();
  curves_.history = History(epochs_);
}

Moment Member::moment() const {
  const std::size_t rows = rows_.train.size();
  const double share = static_cast<double>(position().row) / static_cast<double>(rows);
  return {static_cast<double>(position().epoch) + share, position().examples, rows};
}

std::optional<std::int64_t> Member::kept_epoch() const {
  if (!is_done_ || !stopping_ || stopping_->state().best_epoch == 0) return {};
  return stopping_->state().best_epoch;
}

// Training

void Member::advance_to(std::int64_t step, bool in_pieces) {
  if (guard_.is_new()) guard_.offer(probe_loss());
  while (is_behind(step)) {
    if (validation_due()) {
      validate_some();
      if (in_pieces && validation_due()) return;
      continue;
    }
    const std::int64_t steps = std::min(step - position().step, steps_to_pause());
    const bool at_point = steps == steps_to_point();
    const std::int64_t before = position().examples;
    record(trainer_.advance(steps), before, at_point);
  }
}

Trace Member::trace(std::span<const Row> rows, bool apply) {
  if (!apply) return trainer_.trace(rows, false);
  advance_to(position().step, false);
  const bool at_point = steps_to_point() == 1;
  const std::int64_t before = position().examples;
  Trace trace = trainer_.trace(rows, true);
  record(trace.loss, before, at_point);
  return trace;
}

std::vector<Tensor> Member::preview_step() {
  Trainer::Snapshot snapshot;
  trainer_.save(snapshot);
  trainer_.advance(1);
  std::vector<Tensor> after = network_.tensors();
  trainer_.restore(snapshot);
  return after;
}

std::int64_t Member::steps_to_point() const {
  const std::int64_t per_epoch = trainer_.steps_per_epoch();
  const std::int64_t done = std::max<std::int64_t>(per_epoch - trainer_.steps_left_in_epoch(), 0);
  return curves_.history.steps_to_point(position().epoch, done, per_epoch);
}

std::int64_t Member::steps_to_pause() const {
  const std::int64_t later_epochs = stopping_ ? 0 : epochs_ - position().epoch - 1;
  // An epoch's last batch may be short, so this many steps reach the change or stop before it.
  const std::int64_t to_change =
      (next_change_ - position().examples - 1) / trainer_.batch_size() + 1;
  return std::min({steps_to_point(), to_change,
                   trainer_.steps_left_in_epoch() + later_epochs * trainer_.steps_per_epoch()});
}

void Member::record(double loss, std::int64_t before, bool at_point) {
  if (!std::isfinite(loss)) return diverge();
  curves_.history.add_steps(loss, position().examples - before);
  if (at_point) add_point(false);
  follow_recipe();
}

Outcomes Member::evaluate(std::span<const Row> rows) {
  // A chosen threshold is only brought up to date on request, which must not alter the curves.
  const Decision decision{model_.decision().positive,
                          static_cast<float>(model_.settings().threshold.value_or(0.5))};
  return model_.evaluate(data_.encoded, rows, {.first = index_, .decision = decision});
}

void Member::validate_some() {
  if (!stopping_) return;
  const std::span<const Row> left = std::span(rows_.held_out).subspan(validated_.rows.size());
  const auto count = std::min(left.size(), 16 + static_cast<std::size_t>(validation_work / cost_));
  if (count == left.size() && diverge_if_overflowed()) return;
  trainer_.swap_average();
  validated_.append(evaluate(left.first(count)));
  if (count == left.size()) stopping_->observe(position().epoch, validated_.loss, network_);
  trainer_.swap_average();
  if (count < left.size()) return;

  const Outcomes outcomes = std::exchange(validated_, {});
  const bool is_last = position().epoch >= epochs_ || stopping_->out_of_patience();
  if (is_last || std::isnan(curves_.history.open_loss())) {
    HistoryPoint point = open_point();
    curves_.add_validation(point, outcomes);
    curves_.history.add_point(point);
  }
  follow_recipe();
}

void Member::end_if_over() {
  if (!is_active() || validation_due()) return;
  const bool stopped = stopping_ && stopping_->out_of_patience();
  if (!stopped && position().epoch < epochs_) return;
  // A step's loss is from before its update, so the last update is still to be checked.
  if (!trainer_.is_finite() || !std::isfinite(probe_loss())) return diverge();
  add_point(true);
  is_done_ = true;
  if (stopping_) {
    stopping_->restore_best(network_);
  } else {
    trainer_.swap_average();
  }
  configure();
}

// Curves

HistoryPoint Member::open_point() const {
  HistoryPoint point{.epoch = epoch(), .loss = curves_.history.open_loss()};
  if (const std::optional<Mutation> last = mutation()) {
    point.tried_loss = static_cast<float>(last->tried_loss);
    point.loss = static_cast<float>(last->kept ? last->tried_loss : last->loss_before);
  }
  return point;
}

void Member::add_point(bool is_last) {
  curves_.add_point(open_point(), position().examples, is_last);
  if (guard_.wants_offer() && !diverge_if_overflowed()) guard_.offer(probe_loss());
}

std::vector<HistoryPoint> Member::history() const {
  std::vector<HistoryPoint> points = curves_.history.points();
  const HistoryPoint open = open_point();
  const bool is_new = points.empty() || points.back().epoch < open.epoch;
  if (is_new && !std::isnan(curves_.history.open_loss())) points.push_back(open);
  return points;
}

HistoryPoint Member::latest() const {
  // The open point's loss is of too few batches to show, once there is a whole one.
  const std::vector<HistoryPoint>& points = curves_.history.points();
  const bool mutates = model_.settings().optimizer.mutates();
  HistoryPoint latest = points.empty() || mutates ? open_point() : HistoryPoint{};
  for (std::size_t left = points.size(); left > 0; --left) {
    latest.fill_from(points[left - 1]);
    const bool awaits_validation = std::isnan(latest.validation_loss) && !rows_.held_out.empty();
    if (!std::isnan(latest.score) && !awaits_validation) break;
  }
  return latest;
}

// Divergence

bool Member::diverge_if_overflowed() {
  if (trainer_.is_finite()) return false;
  diverge();
  return true;
}

void Member::diverge() {
  const std::int64_t step = position().step;
  std::optional<double> rate = settings().optimizer.learning_rate;
  guard_.go_back();
  curves_.rewind(epoch(), position().examples);
  validated_ = {};
  find_settings();
  if (position().step == 0 && !std::isfinite(probe_loss())) rate.reset();
  divergence_ = explain_divergence(step, position().step, rate);
}

// Settings

Recipe Member::settings() const { return recipe_after(model_.settings(), passed_); }

void Member::configure() {
  const Recipe now = settings();
  trainer_.configure(now);
  epochs_ = static_cast<std::int64_t>(now.epochs);
  next_change_ = end_of_entry(model_.settings(), passed_, rows_.train.size());
  // Early stopping gives each epoch its validation loss anyway, and nobody sees a trial's curves.
  const RunOptions& options = data_.options;
  if (now.members == 1 &&
      (options.watched || !(stopping_ || options.fold || options.validation_only))) {
    curves_.fill_if_small(epochs_);
  }
}

void Member::find_settings() {
  // An epoch is validated before the settings change at its end.
  const std::int64_t seen = position().examples - (validation_due() ? 1 : 0);
  passed_ = entries_ended_by(model_.settings(), seen, rows_.train.size());
  configure();
}

void Member::take_up_settings() {
  const std::int64_t before = epochs_;
  configure();
  if (is_done_ && epochs_ > before) {
    is_done_ = false;
    if (stopping_) {
      stopping_->renew(position().epoch);
    } else {
      trainer_.swap_average();
    }
  }
  guard_.offer(probe_loss());
  end_if_over();
}

void Member::follow_recipe() {
  end_if_over();
  while (!divergence_ && !validation_due() && position().examples >= next_change_) {
    ++passed_;
    take_up_settings();
  }
}

void Member::take_up_edits() {
  validated_ = {};
  configure();
  guard_.offer(probe_loss());
}

void Member::check(const Recipe& recipe) {
  trainer_.configure(recipe);
  configure();
}

void Member::take_up_recipe() {
  passed_ = entries_ended_by(model_.settings(), position().examples, rows_.train.size());
  take_up_settings();
}

// Checkpoints

StoredMember Member::store(std::vector<Tensor>& tensors) const {
  append(tensors, trainer_.state());
  if (stopping_) append(tensors, stopping_->tensors());
  const auto [message, path, remedy] = divergence_.value_or(Divergence());
  return {.step = position().step,
          .epoch = position().epoch,
          .row = position().row,
          .examples = position().examples,
          .done = is_done_,
          .advice = message,
          .path = path,
          .remedy = remedy,
          .measured_at = curves_.measured_at,
          .history = curves_.history.store(),
          .early_stopping = stopping_ ? std::optional(stopping_->state()) : std::nullopt};
}

void Member::resume(const StoredMember& stored, std::span<const Tensor> tensors) {
  if (stopping_.has_value() != stored.early_stopping.has_value()) {
    refuse(code::bad_model, {"The checkpoint's early stopping does not fit its recipe."});
  }
  if (guard_.is_new()) guard_.offer(probe_loss());  // the initial weights set what is healthy
  network_.load(tensors);
  trainer_.resume(tensors, {stored.step, stored.epoch, stored.row, stored.examples});
  is_done_ = stored.done;
  divergence_.reset();
  if (!stored.advice.empty()) divergence_ = {stored.advice, stored.path, stored.remedy};
  curves_.measured_at = stored.measured_at;
  curves_.history.resume(stored.history);
  validated_ = {};
  if (stopping_ && stored.early_stopping) stopping_->resume(*stored.early_stopping, tensors);
  find_settings();
  guard_.offer(probe_loss());
  end_if_over();
}

}  // namespace netling
