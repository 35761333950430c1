#include "training/findings.h"

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "metrics/summary.h"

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

void add_class_findings(const Json& scores, const char* rows, std::vector<std::string>& notes) {
  std::vector<std::string> absent;
  std::vector<std::string> never_predicted;
  const Json& classes = scores["classes"];
  for (std::size_t label = 0; label < classes.size(); ++label) {
    const bool predicted = std::ranges::any_of(
        scores["confusion"], [&](const Json& line) { return line[label].get<int>() > 0; });
    if (classes[label]["support"].get<int>() == 0) {
      absent.push_back(classes[label]["label"]);
    } else if (!predicted) {
      never_predicted.push_back(classes[label]["label"]);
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
double distance_from_chance(const Json& scores, double rows, double cases) {
  if (scores.contains("r2")) {
    // No answers explain more than their squared correlation, whose test this is (Bartlett's).
    const double left =
        (1 - scores["r2"].get<double>()) / (1 - scores["baseline"]["r2"].get<double>());
    return left < 1 && cases > 2.5 ? std::sqrt((2.5 - cases) * std::log(static_cast<float>(left)))
                                   : 0;
  }
  if (!scores.contains("auc")) return 0;
  // Mann and Whitney's variance, of each class against the rest.
  double variances = 0;
  double classes = 0;
  for (const Json& entry : scores["classes"]) {
    const double share = entry["support"].get<double>() / rows;
    if (share == 0) continue;
    variances += 1 / (12 * cases * share * (1 - share));
    ++classes;
  }
  return (scores["auc"].get<double>() - 0.5) / std::sqrt(variances / classes / (classes - 1));
}

void add_baseline_findings(const Json& report, double cases, const char* rows,
                           std::vector<std::string>& notes) {
  const char* part = judged_part(report);
  const Json& scores = report[part];
  const std::string headline = report["headline"];
  const Json& baseline = scores["baseline"];
  const auto is_behind = [&](const Json& other, const std::string& score) {
    return scores.contains(score) && other.contains(score) && scores[score] <= other[score];
  };
  // Chance passes 2.3 standard deviations once in a hundred times.
  const bool may_be_chance = &scores != &report["train"] && baseline.contains(headline) &&
                             distance_from_chance(scores, report["rows"][part], cases) < 2.3;
  if (is_behind(baseline, headline) || may_be_chance) {
    notes.push_back(join({"On the ", rows, " rows the model is no better than always guessing the ",
                          headline == "r2" ? "mean" : "commonest class",
                          is_behind(baseline, headline) ? "." : ", once chance is allowed for."}));
  }
  if (scores.contains("lastSeason") &&
      is_behind(scores["lastSeason"], headline == "r2" ? "r2" : "accuracy")) {
    notes.push_back(join({"On the ", rows, " rows the model does not beat repeating the last ",
                          scores["lastSeason"]["season"].get<std::string>(), "."}));
  }
}

}  // namespace

void add_findings(const Json& report, double cases, std::vector<std::string>& notes) {
  const char* part = judged_part(report);
  const Json& scores = report[part];
  const bool held_out = &scores != &report["train"];
  const char* rows = held_out ? part : "training";

  if (report.contains("bestEpoch")) {
    notes.push_back(
        join({"Early stopping kept the weights of epoch ", report["bestEpoch"].get<double>(),
              " of ", report["epochs"].get<double>(), ", which had the lowest validation loss."}));
  }
  if (report.contains("temperature") && report["recipe"]["temperature"] == "auto") {
    notes.push_back(
        join({"The network was too sure on the validation rows, so its probabilities "
              "were softened, at a temperature of ",
              report["temperature"].get<double>(), "."}));
  }
  if (report["train"].contains("sampled")) {
    notes.push_back(join({"The training scores are of an even sample of ",
                          report["train"]["sampled"].get<double>(), " training rows."}));
  }
  if (!held_out) {
    notes.emplace_back(
        "No rows were held out. The scores are on training rows, and do not show how the model "
        "does on new ones.");
  } else if (const int count = report["rows"][part]; count < few_rows) {
    notes.push_back(
        join({"The ", rows, " scores rest on only ", count, count == 1 ? " row" : " rows",
              ". Cross-validation gives steadier ones."}));
  }
  if (held_out && !report.contains("test") && report.contains("bestEpoch")) {
    notes.emplace_back(
        "There are no test rows. The validation rows chose the epoch, so their scores run a little "
        "high.");
  }
  if (report["headline"] == "averagePrecision" && held_out) {
    const Json& classes = scores["classes"];
    const int events = std::min(classes[0]["support"].get<int>(), classes[1]["support"].get<int>());
    if (events > 0 && events < few_events) {
      notes.push_back(join({"The ", rows, " rows hold only ", events, " of the rare class, so its ",
                            "scores are rough. Cross-validation gives steadier ones."}));
    }
  }
  if (scores.contains("classes")) add_class_findings(scores, rows, notes);
  add_baseline_findings(report, cases, rows, notes);
}

}  // namespace netling
