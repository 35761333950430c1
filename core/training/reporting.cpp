#include "training/reporting.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/limits.h"
#include "metrics/findings.h"
#include "model/autoencoder.h"
#include "tasks/multi_label.h"
#include "training/from/notes.h"
#include "training/sampling.h"

namespace netling {
namespace {

/// Scoring every training row costs a third of an epoch. After a short run on much data they are
/// sampled, to take 1 or 2% of the training time or a few milliseconds. Held-out rows never are.
Scores training_scores(Training& training) {
  if (TextEvaluator* text = training.evaluator().text()) return text->scores(Part::train);
  Model& model = training.model();
  const double cost = row_cost(model.network().graph().plan) * model.members();
  const auto seen = static_cast<double>(training.ensemble().leader().position().examples);
  const auto limit = static_cast<std::size_t>(std::max({1000.0, 2e8 / cost, seen / 40}));
  return limit < training.data().setup.split.train.size()
             ? training.evaluator().sampled_scores(limit)
             : training.evaluator().scores(Part::train);
}

void note_departures(Report& report, Departures departures) {
  if (departures.streamed > 0) note_streamed(report, departures.streamed);
  if (!departures.edited && !departures.unrecorded) return;
  report.edited = true;
  report.notes.push_back(join({"The recipe does not reproduce this run, because ",
                               departures.edited ? "weights were changed by hand."
                                                 : join({"its settings changed more than ",
                                                         limits::setting_changes, " times."})}));
}

void note_training(Report& report, const Recipe& recipe, const EnsembleRows& rows) {
  std::vector<std::string>& notes = report.notes;
  if (recipe.members > 1) {
    const bool some_learnt_them = report.validation && rows.validated < recipe.members;
    notes.push_back(
        join({"The model averages ", recipe.members, " networks",
              report.best_epoch.is_defined() ? ", each stopped on rows that it did not learn from."
                                             : ".",
              some_learnt_them ? join({" The validation scores are of the ", rows.validated,
                                       " that did not learn from those rows."})
                               : ""}));
  } else if (report.best_epoch.is_defined()) {
    notes.push_back(join({"Early stopping kept the weights of epoch ", report.best_epoch.value,
                          " of ", report.epochs, ", which had the lowest validation loss."}));
  }
  if (report.temperature.is_defined() && !recipe.temperature) {
    const bool softened = report.temperature > 1;
    notes.push_back(join({"The model was ", softened ? "too sure" : "not sure enough",
                          " on the validation rows, so its probabilities were ",
                          softened ? "softened" : "sharpened", ", at a temperature of ",
                          report.temperature.value, "."}));
  }
}

}  // namespace

Report make_report(Training& training) {
  const Setup& setup = training.data().setup;
  const Model& model = training.model();
  Evaluator& evaluator = training.evaluator();
  const Ensemble& ensemble = training.ensemble();
  Report report;
  report.task = setup.encoder.task();
  report.rows = setup.row_counts();
  report.train = training_scores(training);
  if (report.rows.validation > 0) report.validation = evaluator.scores(Part::validation);
  if (report.rows.test > 0) report.test = evaluator.scores(Part::test);
  report.headline = setup.headline();

  const std::vector<std::string>& labels = setup.encoder.probability_names();
  if (!labels.empty()) report.labels = labels;
  if (const Decision& decision = model.decision(); decision.positive >= 0) {
    report.positive = labels[decision.positive];
    report.threshold = decision.threshold;
  }
  if (report.task == Task::multi_label)
    report.thresholds = named_thresholds(model.decision(), labels);
  if (const float temperature = model.answering().temperature; temperature != 1) {
    // Through text, so that 1.1 in float32 reads as 1.1.
    report.temperature = std::strtod(join({temperature}).c_str(), nullptr);
  }
  if (report.task == Task::reconstruction) {
    report.code_range = code_range(training.model(), training.data().encoded,
                                   spread_sample(setup.split.train, 1000));
  }
  report.recipe = model.recipe();
  report.epochs = ensemble.leader().moment().epoch;
  report.best_epoch = ensemble.kept_epoch();

  report.notes = setup.notes();
  if (const auto& divergence = ensemble.divergence()) report.notes.push_back(divergence->message);
  note_departures(report, training.departures());
  if (const auto note = evaluator.threshold_note()) report.notes.push_back(*note);
  note_training(report, model.settings(), ensemble.rows());
  if (setup.continuation) note_kept_start(report, ensemble);
  if (TextEvaluator* text = evaluator.text()) {
    text->add_findings(report);
  } else {
    add_findings(report, setup.cases(report.judged_part()));
  }
  return report;
}

}  // namespace netling
