#include "metrics/findings.h"

#include <algorithm>
#include <cmath>

#include "common/text.h"

namespace netling {
namespace {

/// With fewer held-out rows than this, one row moves accuracy by more than 0.03.
constexpr int few_rows = 30;
/// With fewer held-out rows of a class than this, one row moves its recall by more than 0.1.
constexpr int few_events = 10;

/// `"a", "b" and 3 more`.
std::string quote_some(const std::vector<std::string>& labels) {
  constexpr std::size_t most = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(labels.size(), most); ++i) {
    text += join({i == 0 ? "" : ", ", "\"", labels[i], "\""});
  }
  return labels.size() > most ? join({text, " and ", labels.size() - most, " more"}) : text;
}

void add_class_findings(const std::vector<ClassScores>& classes,
                        std::span<const std::vector<double>> confusion, const std::string& rows,
                        std::vector<std::string>& notes) {
  std::vector<std::string> absent;
  std::vector<std::string> never_predicted;
  for (std::size_t label = 0; label < classes.size(); ++label) {
    if (classes[label].support == 0) {
      absent.push_back(classes[label].label);
    } else if (!confusion.empty() &&
               std::ranges::none_of(confusion, [&](const auto& line) { return line[label] > 0; })) {
      never_predicted.push_back(classes[label].label);
    }
  }
  if (!never_predicted.empty()) {
    notes.push_back(join({"Never predicted on the ", rows, " rows: ", quote_some(never_predicted),
                          ". More examples, more epochs or classWeights \"balanced\" may help."}));
  }
  if (!absent.empty()) {
    notes.push_back(join({"The ", rows, " rows have no example of ", quote_some(absent),
                          ", so the scores say nothing about finding it."}));
  }
}

/// How many standard deviations the held-out answers lie beyond those of a model that knows
/// nothing.
double distance_from_chance(const Scores& scores, const AnswerScores& baseline, double rows,
                            double cases) {
  if (scores.r2.is_defined()) {
    // No answers explain more than their squared correlation, whose test this is (Bartlett's).
    const double left = (1 - scores.r2) / (1 - baseline.r2);
    return left < 1 && cases > 2.5 ? std::sqrt((2.5 - cases) * std::log(static_cast<float>(left)))
                                   : 0;
  }
  if (!scores.auc.is_defined() || !scores.classes) return 0;
  // Mann and Whitney's variance, of each class against the rest.
  double variances = 0;
  double classes = 0;
  for (const ClassScores& one : *scores.classes) {
    const double share = one.support / rows;
    if (share == 0 || share == 1) continue;
    variances += 1 / (12 * cases * share * (1 - share));
    ++classes;
  }
  return (scores.auc - 0.5) / std::sqrt(variances / classes / std::max(classes - 1, 1.0));
}

template <class Any>
Measure leading_score(const Any& scores, Headline headline) {
  if (headline == Headline::r2) return scores.r2;
  if (headline == Headline::f1) return scores.f1;
  return headline == Headline::accuracy ? scores.accuracy : scores.average_precision;
}

/// The rows that a report is judged on.
struct Judged {
  const Scores& scores;
  bool is_held_out;
  std::string name;
  double rows;
  double cases;
};

void compare_with_baselines(Report& report, const Judged& judged) {
  const Scores& scores = judged.scores;
  const AnswerScores baseline = scores.baseline.value_or(AnswerScores());
  const bool is_regression = report.headline == Headline::r2;
  if (const Measure guessing = leading_score(baseline, report.headline); guessing.is_defined()) {
    const bool is_behind = leading_score(scores, report.headline) <= guessing;
    // Chance passes 2.3 standard deviations once in a hundred times.
    const bool may_be_chance =
        judged.is_held_out &&
        distance_from_chance(scores, baseline, judged.rows, judged.cases) < 2.3;
    report.beats_guessing = !is_behind && !may_be_chance;
    if (may_be_chance && !is_behind && scores.accuracy == 1) {
      report.notes.push_back(join({"The model is right on all of the ", judged.name,
                                   " rows, but they are too few to rule out chance."}));
    } else if (is_behind || may_be_chance) {
      report.notes.push_back(
          join({"On the ", judged.name, " rows the model is no better than always guessing the ",
                is_regression ? "mean" : "commonest class",
                is_behind ? "." : ", once chance is allowed for."}));
    }
  }
  const std::optional<SeasonScores>& season = scores.last_season;
  if (season && (is_regression ? scores.r2 <= season->r2 : scores.accuracy <= season->accuracy)) {
    report.notes.push_back(
        join({"On the ", judged.name, " rows the model does not beat repeating the last ",
              season->season, "."}));
  }
}

}  // namespace

void add_findings(Report& report, double cases) {
  const Part part = report.judged_part();
  const bool held_out = part != Part::train;
  const double count = part == Part::test ? report.rows.test : report.rows.validation;
  const Judged judged{*report.scores(part), held_out, held_out ? name_of(part) : "training", count,
                      cases};
  const Scores& scores = judged.scores;
  std::vector<std::string>& notes = report.notes;

  if (report.train.sampled.is_defined()) {
    notes.push_back(join({"The training scores are of an even sample of ",
                          report.train.sampled.value, " training rows."}));
  }
  if (!held_out) {
    notes.emplace_back(
        "No rows were held out. The scores are on training rows, and do not show how the model "
        "does on new ones.");
  } else if (count < few_rows) {
    notes.push_back(
        join({"The ", judged.name, " scores rest on only ", count, count == 1 ? " row" : " rows",
              ". Cross-validation gives steadier ones."}));
  }
  if (part == Part::validation && report.best_epoch.is_defined()) {
    notes.emplace_back(
        "There are no test rows. The validation rows chose the epoch, so their scores run a little "
        "high.");
  }
  if (report.headline == Headline::average_precision && held_out && scores.classes) {
    const double events = std::min((*scores.classes)[0].support, (*scores.classes)[1].support);
    if (events > 0 && events < few_events) {
      notes.push_back(join({"The ", judged.name, " rows hold only ", events,
                            " of the rare class, so its scores are rough. ",
                            "Cross-validation gives steadier ones."}));
    }
  }
  if (scores.classes) {
    add_class_findings(
        *scores.classes,
        scores.confusion ? *scores.confusion : std::span<const std::vector<double>>(), judged.name,
        notes);
  }
  compare_with_baselines(report, judged);
}

}  // namespace netling
