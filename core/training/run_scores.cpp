#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/limits.h"
#include "common/schema.h"
#include "metrics/curve.h"
#include "metrics/scores.h"
#include "metrics/summary.h"
#include "training/findings.h"
#include "training/run_state.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// With fewer validation rows of a rare class, the training rows help to choose its threshold.
constexpr std::ptrdiff_t enough_events = 10;

/// `lastSeason` of the scores of these rows, or null when they were not held out by time.
Json last_season_scores(const Problem& problem, const Outcomes& outcomes) {
  if (!problem.is_forecast()) return {};
  const std::optional<LastSeason> season = problem.last_season(outcomes.rows);
  if (!season) return {};
  Json scores = answer_scores(outcomes, season->answers);
  scores["season"] = season->season;
  return scores;
}

}  // namespace

const std::vector<Row>& Run::State::rows_of(Part part) const {
  const std::vector<Row>& rows = setup.rows(part);
  if (rows.empty()) {
    const char* name = part_names[static_cast<std::size_t>(part)];
    refuse(code::bad_argument,
           {"This run has no ", name, " rows. Set split.", name, " above 0 in the recipe."});
  }
  return rows;
}

const Encoded& Run::State::encoded_of(Part part) const {
  return part == Part::test && setup.separate_test ? *setup.separate_test : encoded;
}

Outcomes Run::State::evaluate(Part part, std::span<const Row> rows) {
  Outcomes outcomes = model.evaluate(encoded_of(part), rows, model.decision());
  require_finite(outcomes.predicted, rows);
  return outcomes;
}

Outcomes& Run::State::judge(Part part) {
  std::optional<Outcomes>& outcomes = judged[static_cast<std::size_t>(part)];
  if (!outcomes) return outcomes.emplace(evaluate(part, rows_of(part)));
  outcomes->predicted.decide(model.decision());
  return *outcomes;
}

bool Run::State::chooses_threshold() const {
  return setup.rare_class >= 0 && model.recipe()["threshold"] == "auto";
}

void Run::State::settle() {
  take_up_edits();
  if (!chooses_threshold()) return;
  // A best F1 among two or three events is chance. On 48 made-up tables with 1 to 5% of events, the
  // training rows' help closed two fifths of the gap to the best F1 that any threshold gives.
  const bool helped = rare_rows(Part::validation) < enough_events;
  Outcomes outcomes = judge(helped ? Part::train : Part::validation);
  if (helped && !setup.split.validation.empty()) outcomes.append(judge(Part::validation));
  const Curve curve(outcomes, setup.rare_class);
  if (curve.positives() == 0) return;
  const float best = curve.best_threshold();
  model.decision_.threshold = setup.rare_class == 1 ? best : std::nextafter(1 - best, 1.0F);
}

std::ptrdiff_t Run::State::rare_rows(Part part) const {
  return std::ranges::count_if(setup.rows(part),
                               [&](Row row) { return examples.classes[row] == setup.rare_class; });
}

std::string Run::State::threshold_note() const {
  const std::string& label = setup.encoder.labels()[setup.rare_class];
  const std::ptrdiff_t held = rare_rows(Part::validation);
  const bool helped = held < enough_events;
  const std::ptrdiff_t count = helped ? held + rare_rows(Part::train) : held;
  if (count == 0) {
    return join({"\"", label, "\" is only in the test rows, so the model could not learn it."});
  }
  const char* rows = !helped                          ? "validation"
                     : setup.split.validation.empty() ? "training"
                                                      : "training and validation";
  return join({"\"", label,
               "\" is under 10% of the rows, so the threshold was chosen for its best ",
               "F1 on the ", rows, " rows, which hold ", count, " of it.",
               count < enough_events ? " So few make it rough." : "",
               setup.rare_class == 0 ? " Name it as positive to lead with its scores." : ""});
}

Json Run::State::scores_of(const Outcomes& outcomes) const {
  const Encoder& encoder = setup.encoder;
  if (encoder.task() == Task::classification) {
    const auto commonest = std::ranges::max_element(class_rows) - class_rows.begin();
    return classification_scores(outcomes, encoder.labels(), model.decision().positive,
                                 static_cast<int>(commonest));
  }
  std::vector<double> means(encoder.targets().size());
  for (const Row row : setup.split.train) {
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] += encoded.actual[row * means.size() + i];
  }
  for (double& mean : means) mean /= static_cast<double>(setup.split.train.size());
  return regression_scores(outcomes, encoder.targets(), means);
}

Json Run::State::scores_of(const Outcomes& outcomes, Part part) {
  Json scores = scores_of(outcomes);
  if (part == Part::train || &encoded_of(part) != &encoded) return scores;
  std::optional<Json>& season = last_seasons[static_cast<std::size_t>(part)];
  if (!season) season = last_season_scores(setup.problem, outcomes);
  if (!season->is_null()) scores["lastSeason"] = *season;
  return scores;
}

Outcomes Run::outcomes(Part part, std::size_t limit) {
  State& run = *state_;
  run.settle();
  const std::vector<Row>& rows = run.rows_of(part);
  if (limit == 0 || limit >= rows.size()) return run.judge(part);
  return run.evaluate(part, spread_sample(rows, static_cast<double>(limit)));
}

Json Run::scores(Part part, std::optional<float> threshold) {
  State& run = *state_;
  run.settle();
  Outcomes& outcomes = run.judge(part);
  if (threshold) {
    if (run.model.decision().positive < 0 || std::isnan(*threshold)) {
      refuse(code::bad_argument, {"A threshold is a number, for a target with two classes."});
    }
    outcomes.predicted.decide({run.model.decision().positive, *threshold});
  }
  return run.scores_of(outcomes, part);
}

Json Run::curves(Part part, const std::optional<std::string>& label) {
  State& run = *state_;
  const std::vector<std::string>& labels = run.setup.encoder.labels();
  if (labels.empty()) refuse(code::bad_argument, {"ROC curves need classes, not a number."});
  auto chosen = labels.begin() + std::max(run.model.decision().positive, 0);
  if (label) chosen = std::ranges::find(labels, *label);
  if (chosen == labels.end()) {
    refuse(code::bad_argument,
           {"The target has no class \"", *label, "\". ", suggest(*label, labels)});
  }
  run.take_up_edits();
  return Curve(run.judge(part), static_cast<int>(chosen - labels.begin())).to_json();
}

std::string Run::headline() const {
  const Setup& setup = state_->setup;
  if (setup.encoder.labels().empty()) return "r2";
  return setup.rare_class >= 0 ? "averagePrecision" : "accuracy";
}

Json Run::report() {
  State& run = *state_;
  run.settle();
  const std::vector<std::string>& labels = run.setup.encoder.labels();
  Json report;
  report["task"] = task_name(run.setup.encoder.task());
  report["rows"] = rows();

  // Scoring every training row costs a third of an epoch. After a short run on much data they are
  // sampled, to take 1 or 2% of the training time or a few milliseconds. Held-out rows never are.
  const std::vector<Row>& train = run.setup.split.train;
  const auto seen = static_cast<double>(run.trainer->position().examples);
  const double limit = std::floor(std::max({1000.0, 2e8 / run.cost, seen / 40}));
  if (limit < static_cast<double>(train.size())) {
    report["train"] = run.scores_of(outcomes(Part::train, static_cast<std::size_t>(limit)));
    report["train"]["sampled"] = static_cast<std::size_t>(limit);
  }
  for (const char* name : part_names) {
    if (report.contains(name) || run.setup.rows(part_named(name)).empty()) continue;
    report[name] = run.scores_of(run.judge(part_named(name)), part_named(name));
  }

  report["headline"] = headline();
  if (!labels.empty()) report["labels"] = labels;
  if (const Decision& decision = run.model.decision(); decision.positive >= 0) {
    report["positive"] = labels[decision.positive];
    report["threshold"] = decision.threshold;
  }
  if (run.course.done && run.course.temperature != 1)
    report["temperature"] = run.course.temperature;
  report["recipe"] = recipe();
  report["epochs"] = run.epoch();
  const std::optional<EarlyStopping>& stopping = run.course.stopping;
  if (stopping && run.course.done && stopping->best_epoch() > 0) {
    report["bestEpoch"] = stopping->best_epoch();
  }

  std::vector<std::string> notes = run.setup.notes();
  if (!run.course.advice.empty()) notes.push_back(run.course.advice);
  if (run.course.edited || run.course.unrecorded) {
    report["edited"] = true;
    notes.push_back(join({"The recipe does not reproduce this run, because ",
                          run.course.edited ? "weights were changed by hand."
                                            : join({"its settings changed more than ",
                                                    limits::setting_changes, " times."})}));
  }
  if (run.chooses_threshold()) notes.push_back(run.threshold_note());
  add_findings(report, run.setup.cases(part_named(judged_part(report))), notes);
  report["notes"] = notes;
  return report;
}

}  // namespace netling
