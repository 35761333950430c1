#include "training/run.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "common/error.h"
#include "metrics/scores.h"
#include "training/run_state.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// Multiply-adds for each sample that the curves are measured on: about ten milliseconds.
constexpr double curve_work = 2.5e8;

double clock_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One weight a class, or none. `balanced` is scikit-learn's: rows / (classes × the class's rows).
std::vector<float> weigh_classes(const Json& setting, const std::vector<std::string>& labels,
                                 const std::vector<double>& class_rows, std::size_t rows) {
  if (setting == "none") return {};
  std::vector<float> weights(labels.size(), 1);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (setting.contains(labels[i])) weights[i] = setting[labels[i]];
    if (setting == "balanced" && class_rows[i] > 0) {
      weights[i] = static_cast<float>(static_cast<double>(rows) / class_rows[i] /
                                      static_cast<double>(labels.size()));
    }
  }
  return weights;
}

/// Cross-entropy against a target outside [0, 1] has no minimum.
void check_probability_targets(const Json& recipe, const Examples& examples, const Setup& setup) {
  if (recipe["loss"] != "binaryCrossEntropy" && recipe["loss"] != "crossEntropy") return;
  if (setup.encoder.task() != Task::regression) return;
  const std::size_t width = setup.encoder.targets().size();
  for (const Row row : setup.split.train) {
    for (const float target : examples.targets.subspan(row * width, width)) {
      if (target >= 0 && target <= 1) continue;
      refuse(code::bad_recipe, {"loss: ", recipe["loss"].get<std::string>(),
                                " needs targets from 0 to 1, but row ", row + 1, " has ", target,
                                ". For a number, end in a linear layer and leave loss out. ",
                                "For classes, set task to \"classification\"."});
    }
  }
}

}  // namespace

Run::State::State(Dataset source, const Json& recipe, RunOptions run_options)
    : data(std::move(source)),
      options(std::move(run_options)),
      setup(data, recipe, options),
      encoded(setup.encoder.encode_with_answers(data)),
      examples(encoded.examples()),
      class_rows(setup.encoder.labels().size()),
      cost(row_cost(setup.layers)),
      mutates(setup.recipe["optimizer"]["type"] == "mutation"),
      curve_train(spread_sample(setup.split.train, std::clamp(curve_work / cost, 32.0, 512.0))),
      curve_validation(
          spread_sample(setup.split.validation, std::clamp(curve_work / cost, 32.0, 2048.0))),
      probe(spread_sample(setup.split.train, 32)),
      model(std::move(setup.recipe), setup.encoder, options.context) {
  const std::vector<Row>& train = setup.split.train;
  check_probability_targets(model.recipe(), examples, setup);
  if (!class_rows.empty()) {
    for (const Row row : train) ++class_rows[examples.classes[row]];
  }
  class_weights = weigh_classes(model.recipe()["classWeights"], setup.encoder.labels(), class_rows,
                                train.size());
  start();
}

Run::Run(const Dataset& data, const Json& recipe, const RunOptions& options)
    : state_(std::make_unique<State>(data, recipe, options)) {}

Run::Run(Run&&) noexcept = default;
Run& Run::operator=(Run&&) noexcept = default;
Run::~Run() = default;

bool Run::advance(std::int64_t steps, double seconds) {
  State& run = *state_;
  run.take_up_edits();
  if (!run.course.first_probe_loss) run.keep_if_healthy();
  const bool timed = std::isfinite(seconds);
  const double start = timed ? clock_seconds() : 0;
  double now = start;
  while (run.active() && (steps > 0 || run.validation_due())) {
    std::int64_t taken = 0;
    if (run.validation_due()) {
      run.validate_some();
    } else {
      taken = std::min({steps, run.steps_to_pause(), timed ? run.pace : all_steps});
      const bool at_point = taken == run.steps_to_point();
      const Position from = run.trainer->position();
      run.record(run.trainer->advance(taken), from, at_point);
      steps -= taken;
    }
    if (!timed) continue;

    // The clock is read every eighth to half of a slice, however long a step takes.
    const double before = std::exchange(now, clock_seconds());
    if (taken == run.pace && now - before < seconds / 8) run.pace *= 2;
    if (taken > 1 && now - before > seconds / 2) run.pace = taken / 2;
    if (now - start >= seconds) break;
  }
  return run.active();
}

Json Run::trace(std::span<const Row> rows, bool apply) {
  State& run = *state_;
  for (const Row row : rows) {
    if (std::ranges::binary_search(run.setup.problem.rows(), row) &&
        (!apply || std::ranges::binary_search(run.setup.split.train, row))) {
      continue;
    }
    refuse(code::bad_argument, {"Row ", row,
                                apply ? " is not a training row, so no step may be taken on it."
                                      : " is not in the data, or has no target."});
  }
  advance(0);
  if (!apply || !run.active()) return run.trainer->trace(rows, false);
  const bool at_point = run.steps_to_point() == 1;
  const Position from = run.trainer->position();
  Json trace = run.trainer->trace(rows, true);
  // It may be on other rows than the next batch's, and it rounds differently.
  if (!run.mutates) run.course.edited = true;
  run.record(trace["loss"], from, at_point);
  advance(0);
  return trace;
}

void Run::reseed(std::optional<std::int64_t> seed, bool keep_split) {
  Json next = recipe();
  next.erase("earlierSettings");
  const std::int64_t last = next["seed"];
  if (keep_split && !next["split"].contains("seed")) next["split"]["seed"] = last;
  next["seed"] = seed.value_or((last + 1) % (std::int64_t{1} << 53));
  state_ = std::make_unique<State>(state_->data, next, state_->options);
}

const Json& Run::recipe() const { return state_->model.recipe(); }

Json Run::rows() const { return state_->setup.rows(); }

Json Run::progress() const {
  const State& run = *state_;
  const Position& position = run.trainer->position();
  Json progress;
  progress["state"] = run.course.done      ? "done"
                      : !run.active()      ? "diverged"
                      : position.step == 0 ? "ready"
                                           : "paused";
  progress["step"] = position.step;
  progress["epoch"] = run.epoch();
  progress["epochs"] = run.epochs;
  progress["examples"] = position.examples;

  // The open point's loss is of too few batches to show, once there is a whole one.
  const std::vector<HistoryPoint>& points = run.course.history.points();
  HistoryPoint latest = points.empty() || run.mutates ? run.open_point() : HistoryPoint{};
  for (std::size_t left = points.size(); left > 0; --left) {
    latest.fill_from(points[left - 1]);
    const bool awaits_validation =
        std::isnan(latest.validation_loss) && !run.curve_validation.empty();
    if (!std::isnan(latest.score) && !awaits_validation) break;
  }
  put_score(progress, "loss", latest.loss);
  put_score(progress, "score", latest.score);
  put_score(progress, "validationLoss", latest.validation_loss);
  put_score(progress, "validationScore", latest.validation_score);
  if (!run.course.mutation.is_null()) progress["mutation"] = run.course.mutation;
  if (run.model.edited_ || run.course.edited || run.course.unrecorded) progress["edited"] = true;
  if (!run.course.advice.empty()) progress["message"] = run.course.advice;
  return progress;
}

std::vector<HistoryPoint> Run::history() const {
  const History& history = state_->course.history;
  std::vector<HistoryPoint> points = history.points();
  const HistoryPoint open = state_->open_point();
  if (!std::isnan(history.open_loss()) && (points.empty() || points.back().epoch < open.epoch)) {
    points.push_back(open);
  }
  return points;
}

void Run::refuse_if_diverged() const {
  if (!state_->course.advice.empty()) refuse(code::diverged, {state_->course.advice});
}

Model& Run::current() {
  state_->settle();
  return state_->model;
}

Model Run::model() {
  const Model& live = current();
  Model copy(live.recipe_, live.encoder_, live.context_);
  copy.network().load(live.network_->tensors());
  copy.decision_ = live.decision_;
  copy.set_report(report());
  return copy;
}

Model Run::finish() && {
  state_->model.set_report(report());
  const std::unique_ptr<State> state = std::move(state_);
  state->trainer.reset();
  return std::move(state->model);
}

}  // namespace netling
