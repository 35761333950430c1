#include <algorithm>
#include <cmath>

#include "metrics/scores.h"
#include "training/calibration.h"
#include "training/earlier_settings.h"
#include "training/run_state.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// Work, in multiply-adds, that a watched run may spend at every point of its curves. It covers
/// the small networks that people watch step by step.
constexpr double cheap_work = 3e5;

/// Otherwise this many examples are trained for each row that the curves look at. A prediction
/// costs about a third of a training step, so the curves take 4% of a watched run and 0.5% of
/// another.
constexpr double examples_per_watched_row = 8;
constexpr double examples_per_unwatched_row = 64;

/// Between the snapshots that a diverged run goes back to. One costs as much as training on 30
/// examples, or on 200 when it has to fetch the weights from other threads.
constexpr std::int64_t examples_per_watched_snapshot = 16'384;
constexpr std::int64_t examples_per_unwatched_snapshot = 65'536;

/// The work in one piece of an epoch's validation: a few milliseconds.
constexpr double validation_work = 1e8;

}  // namespace

void Run::State::start() {
  const Json& recipe = model.recipe();
  trainer = std::make_unique<Trainer>(model.network(), examples, setup.split.train, recipe,
                                      class_weights);
  // A batch size that cannot work is refused now, and not on the way.
  const Json& entries = earlier_settings(recipe);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].contains("batchSize")) trainer->configure(recipe_after(recipe, i));
  }
  course = {};
  if (recipe["earlyStopping"].is_object() && !setup.split.validation.empty()) {
    course.stopping.emplace(recipe["earlyStopping"]);
  }
  find_settings();
  course.history = History(epochs);
  model.edited_ = false;
  weights_changed();
}

void Run::State::restart() {
  trainer.reset();
  model.build_network();
  start();
}

void Run::State::weights_changed() {
  for (std::optional<Outcomes>& outcomes : judged) outcomes.reset();
}

void Run::State::take_up_edits() {
  if (!model.edited_) return;
  model.edited_ = false;
  course.edited = true;
  course.validated = {};
  weights_changed();
  configure();
  keep_if_healthy();
}

double Run::State::epoch() const {
  const Position& position = trainer->position();
  return static_cast<double>(position.epoch) +
         static_cast<double>(position.row) / static_cast<double>(setup.split.train.size());
}

std::int64_t Run::State::steps_to_point() const {
  const std::int64_t per_epoch = trainer->steps_per_epoch();
  const std::int64_t done = std::max<std::int64_t>(per_epoch - trainer->steps_left_in_epoch(), 0);
  return course.history.steps_to_point(trainer->position().epoch, done, per_epoch);
}

std::int64_t Run::State::steps_to_pause() const {
  const std::int64_t later_epochs = course.stopping ? 0 : epochs - trainer->position().epoch - 1;
  // An epoch's last batch may be short, so this many steps reach the change or stop before it.
  const std::int64_t to_change =
      (course.next_change - trainer->position().examples - 1) / trainer->batch_size() + 1;
  return std::min({steps_to_point(), to_change,
                   trainer->steps_left_in_epoch() + later_epochs * trainer->steps_per_epoch()});
}

void Run::State::record(double loss, const Position& before, bool at_point) {
  weights_changed();
  course.untried = {};
  if (!std::isfinite(loss)) {
    diverge();
    return;
  }
  if (mutates) course.mutation = trainer->last_mutation();
  course.history.add_steps(loss, trainer->position().examples - before.examples);
  if (at_point) add_point(false);
  follow_recipe();
}

HistoryPoint Run::State::open_point() const {
  HistoryPoint point{.epoch = epoch(), .loss = course.history.open_loss()};
  const Json& mutation = course.mutation;
  if (!mutation.is_null()) {
    point.tried_loss = mutation["triedLoss"];
    point.loss = mutation[mutation["kept"] == true ? "triedLoss" : "lossBefore"];
  }
  return point;
}

Decision Run::State::curve_decision() const {
  // A chosen threshold is only brought up to date on request, which must not alter the curves.
  return chooses_threshold() ? Decision{.positive = 1} : model.decision();
}

void Run::State::add_point(bool last) {
  const std::int64_t seen = trainer->position().examples;
  // Early stopping measures every validation row after each epoch, and the curves show that.
  const bool sample_validation = !course.stopping && !curve_validation.empty();
  const auto rows =
      static_cast<double>(curve_train.size() + (sample_validation ? curve_validation.size() : 0));
  const bool cheap = options.watched && rows * cost <= cheap_work;
  constexpr double overhead_rows = 64;
  const double wait = (rows + overhead_rows) *
                      (options.watched ? examples_per_watched_row : examples_per_unwatched_row);
  const bool early = options.watched && seen >= 4 * course.measured_at;

  HistoryPoint point = open_point();
  if (last || cheap || early || static_cast<double>(seen - course.measured_at) >= wait) {
    course.measured_at = seen;
    const Decision decision = curve_decision();
    // The last point stays on show beside the test score, so its sample is larger.
    const std::vector<Row> sample =
        last && options.watched
            ? spread_sample(setup.split.train, 8 * static_cast<double>(curve_train.size()))
            : curve_train;
    point.score = static_cast<float>(main_score(model.evaluate(encoded, sample, decision)));
    if (sample_validation) {
      const Outcomes outcomes = model.evaluate(encoded, curve_validation, decision);
      point.validation_loss = static_cast<float>(outcomes.loss);
      point.validation_score = static_cast<float>(main_score(outcomes));
    }
  }
  course.history.add_point(point);
  const std::int64_t interval =
      options.watched ? examples_per_watched_snapshot : examples_per_unwatched_snapshot;
  if (seen - course.probed_at < std::min(course.probed_at, interval)) return;
  if (!diverge_if_overflowed()) keep_if_healthy();
}

bool Run::State::validation_due() const {
  return course.stopping && course.stopping->seen_epoch() < trainer->position().epoch;
}

void Run::State::validate_some() {
  const std::span<const Row> left =
      std::span(setup.split.validation).subspan(course.validated.rows.size());
  const auto count = std::min(left.size(), 16 + static_cast<std::size_t>(validation_work / cost));
  course.validated.append(model.evaluate(encoded, left.first(count), curve_decision()));
  if (count < left.size()) return;

  const Outcomes outcomes = std::exchange(course.validated, {});
  if (diverge_if_overflowed()) return;
  const std::int64_t now = trainer->position().epoch;
  course.stopping->observe(now, outcomes.loss, model.network());
  const bool last = now >= epochs || course.stopping->out_of_patience();
  if (last || std::isnan(course.history.open_loss())) {
    HistoryPoint point = open_point();
    point.validation_loss = static_cast<float>(outcomes.loss);
    point.validation_score = static_cast<float>(main_score(outcomes));
    course.history.add_point(point);
  }
  follow_recipe();
}

void Run::State::conclude_if_over() {
  if (!active() || validation_due()) return;
  const bool stopped = course.stopping && course.stopping->out_of_patience();
  if (!stopped && trainer->position().epoch < epochs) return;
  // A step's loss is from before its update, so the last update is still to be checked.
  if (!trainer->is_finite() || !std::isfinite(probe_loss())) {
    diverge();
    return;
  }
  add_point(true);
  course.done = true;
  if (course.stopping) {
    course.stopping->restore_best(model.network());
    weights_changed();
    configure();
  }
  calibrate();
}

void Run::State::calibrate() {
  const Json& setting = model.recipe()["temperature"];
  course.temperature = setting.is_number() ? setting.get<double>() : 1;
  if (setting == "auto" && !setup.split.validation.empty() && !class_rows.empty() &&
      class_weights.empty() && takes_temperature(model.recipe())) {
    course.temperature = best_temperature(judge(Part::validation));
  }
  if (course.temperature == 1) return;
  apply_temperature(model.network(), model.recipe(), course.temperature);
  weights_changed();
  configure();
}

double Run::State::probe_loss() { return model.evaluate(encoded, probe, {}).loss; }

void Run::State::keep_if_healthy() {
  course.probed_at = trainer->position().examples;
  const double loss = probe_loss();
  if (!course.first_probe_loss) course.first_probe_loss = loss;
  // Weights on their way to infinity are finite for a while, but no use to go back to.
  if (std::isfinite(loss) && loss <= 100 * (*course.first_probe_loss + 1) && trainer->is_finite()) {
    trainer->save(course.snapshot);
    course.snapshot_stopping = course.stopping;
  }
}

bool Run::State::diverge_if_overflowed() {
  if (trainer->is_finite()) return false;
  diverge();
  return true;
}

void Run::State::diverge() {
  const std::int64_t step = trainer->position().step;
  const double rate = recipe_after(model.recipe(), course.passed)["optimizer"]["learningRate"];
  const bool has_snapshot = !course.snapshot.numbers.empty();
  if (has_snapshot) {
    trainer->restore(course.snapshot);
    course.stopping = course.snapshot_stopping;
  }
  if (!has_snapshot || !model.network().is_finite()) restart();

  const std::int64_t back = trainer->position().step;
  course.history.rewind(epoch());
  course.probed_at = course.measured_at = trainer->position().examples;
  course.mutation = {};
  find_settings();
  weights_changed();

  const bool overflows_untrained = back == 0 && !std::isfinite(probe_loss());
  const std::string remedy =
      overflows_untrained
          ? "The inputs or targets are too large for float32 arithmetic. Scale them down."
          : join({"Try a learning rate of ", rate / 10,
                  " or lower, set clipNorm to 1, or standardise the inputs."});
  course.advice = join({"Training diverged: its numbers stopped being finite by step ", step,
                        ", so the weights went back to step ", back, ". ", remedy});
}

}  // namespace netling
