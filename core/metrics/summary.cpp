#include "metrics/summary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

#include "common/text.h"
#include "data/language/utf8.h"

namespace netling {
namespace {

using Line = std::vector<std::string>;

/// Larger confusion matrices do not fit a terminal.
constexpr std::size_t widest_confusion = 20;
constexpr int sample_lines = 12;

std::size_t letters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// Users' text without the control characters that would move a terminal's cursor.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 127; }, ' ');
  return text;
}

/// Aligns the first column to the left and the others to the right, after an empty line.
std::string lay_out(const std::vector<Line>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      widths[i] = std::max(widths[i], letters_in(line[i]));
    }
  }
  std::string text = "\n";
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - letters_in(line[i]), ' ');
      text += printable(i == 0 ? line[i] + padding : join({"  ", padding, line[i]}));
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

/// One score with about four digits, or nothing when it is undefined.
std::string figure(Measure value) {
  if (!value.is_defined()) return "";
  const double size = std::abs(value);
  const bool extreme = size >= 1e9 || (size > 0 && size < 1e-3);
  const int decimals = size < 10 ? 4 : size < 1000 ? 2 : 0;
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), extreme ? "%.*e" : "%.*f", extreme ? 2 : decimals,
                value.value);
  return digits.data();
}

/// The lines of the table of scores.
constexpr std::array score_titles{
    "Average precision", "Recall",       "Precision", "F1",   "Accuracy", "AUC",
    "Micro F1",          "Hamming loss", "R²",        "RMSE", "MAE",      "Loss"};
using ScoreColumn = std::array<Measure, score_titles.size()>;

ScoreColumn column_of(const Scores& scores) {
  return {scores.average_precision,
          scores.recall,
          scores.precision,
          scores.f1,
          scores.accuracy,
          scores.auc,
          scores.micro ? Measure(scores.micro->f1) : Measure(),
          scores.hamming_loss,
          scores.r2,
          scores.rmse,
          scores.mae,
          scores.loss};
}

template <class Plain>
ScoreColumn plain_column(const Plain& scores, Measure average_precision = {}, Measure f1 = {}) {
  return {average_precision, {},          {},        f1, scores.accuracy, {}, {}, {},
          scores.r2,         scores.rmse, scores.mae};
}

std::string score_table(const Report& report, const Scores& judged) {
  std::vector<Line> lines{{""}};
  for (const char* title : score_titles) lines.push_back({title});
  const auto add_column = [&](const std::string& title, const ScoreColumn& scores,
                              const ScoreColumn& deviations = {}) {
    lines[0].push_back(title);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const char* between = deviations[i].is_defined() ? " ± " : "";
      lines[i + 1].push_back(join({figure(scores[i]), between, figure(deviations[i])}));
    }
  };
  for (const Part part : all_parts) {
    if (const Scores* scores = report.scores(part)) add_column(name_of(part), column_of(*scores));
  }
  if (const auto& guessing = judged.baseline) {
    add_column("guessing", plain_column(*guessing, guessing->average_precision, guessing->f1));
  }
  if (const auto& season = judged.last_season) {
    add_column(join({"last ", printable(season->season)}), plain_column(*season));
  }
  if (const auto& folds = report.folds) {
    add_column(join({folds->each.size(), " folds"}), column_of(folds->mean),
               column_of(folds->deviation));
  }
  if (report.headline == Headline::accuracy) {
    std::swap(lines[1], lines[5]);
    std::swap(lines[2], lines[3]);
  }
  if (report.headline == Headline::f1) {
    std::swap(lines[1], lines[4]);
    std::swap(lines[2], lines[3]);
    lines[5][0] = "All labels right";
  }
  std::erase_if(lines, [](const Line& line) {
    return std::all_of(line.begin() + 1, line.end(), [](const auto& cell) { return cell.empty(); });
  });
  return lay_out(lines);
}

std::vector<Line> class_lines(const std::vector<ClassScores>& classes, const std::string& title) {
  std::vector<Line> lines{{title, "precision", "recall", "F1", "rows"}};
  for (const ClassScores& one : classes) {
    lines.push_back({one.label, figure(one.precision), figure(one.recall), figure(one.f1),
                     join({one.support})});
  }
  return lines;
}

std::string confusion_table(const std::vector<ClassScores>& classes,
                            const std::vector<std::vector<double>>& confusion) {
  if (classes.size() > widest_confusion || confusion.size() != classes.size()) return "";
  std::vector<Line> lines{{"Actual \\ predicted"}};
  for (std::size_t label = 0; label < classes.size(); ++label) {
    if (confusion[label].size() != classes.size()) return "";
    lines[0].push_back(classes[label].label);
    lines.push_back({classes[label].label});
    for (const double count : confusion[label]) lines.back().push_back(join({count}));
  }
  return lay_out(lines);
}

std::string label_table(const std::vector<ClassScores>& labels, const Named<double>& thresholds,
                        Part part) {
  std::vector<Line> lines = class_lines(labels, join({"Label (", name_of(part), ")"}));
  if (thresholds.items.size() != labels.size()) return lay_out(lines);
  lines[0].emplace_back("threshold");
  for (std::size_t at = 0; at < labels.size(); ++at) {
    lines[at + 1].push_back(figure(thresholds.items[at].second));
  }
  return lay_out(lines);
}

std::string interval_line(const IntervalScores& intervals) {
  const std::string source = join(
      {"\n", 100 * intervals.level, "% intervals come from ", intervals.rows, " held-out rows."});
  if (!intervals.coverage.is_defined()) return source + "\n";
  return join({source, " They cover ", std::round(1000 * intervals.coverage) / 10,
               "% of the test rows, and are ", figure(intervals.width), " wide on average.\n"});
}

std::string target_table(const Named<TargetScores>& targets, Part part) {
  std::vector<Line> lines{{join({"Target (", name_of(part), ")"}), "R²", "RMSE", "MAE"}};
  for (const auto& [name, scores] : targets.items) {
    lines.push_back({name, figure(scores.r2), figure(scores.rmse), figure(scores.mae)});
  }
  return lay_out(lines);
}

/// A language model's scores beside those of counting, and a sample of what it writes.
std::string text_table(const Report& report, const Scores& judged) {
  std::vector<Line> lines{{""}, {"Loss"}, {"Perplexity"}, {"Accuracy"}};
  const auto add_column = [&](const std::string& title, TextScores scores, Measure accuracy = {}) {
    const Line column{title, figure(scores.loss), figure(scores.perplexity), figure(accuracy)};
    for (std::size_t at = 0; at < lines.size(); ++at) lines[at].push_back(column[at]);
  };
  for (const Part part : all_parts) {
    const Scores* scores = report.scores(part);
    if (scores == nullptr) continue;
    add_column(name_of(part), {scores->loss, scores->perplexity}, scores->accuracy);
  }
  if (judged.counting) {
    add_column("counting pairs", judged.counting->pairs);
    add_column("counting characters", judged.counting->characters);
  }
  std::string text = lay_out(lines);
  if (!report.sample) return text;
  text += "\nSample\n";
  std::string_view rest = *report.sample;
  for (int left = sample_lines; left > 0 && !rest.empty(); --left) {
    text += join({"> ", printable(std::string(next_line(rest))), "\n"});
  }
  return text;
}

const char* title_of(Task task) {
  switch (task) {
    case Task::regression:
      return "Regression";
    case Task::multi_label:
      return "Several labels";
    case Task::language:
      return "A language model";
    case Task::reconstruction:
      return "Reconstruction";
    case Task::classification:
      break;
  }
  return "Classification";
}

}  // namespace

std::string summarise_report(const Report& report, std::span<const std::string> subject) {
  const Part part = report.judged_part();
  const Scores& judged = *report.scores(part);
  const RowCounts& rows = report.rows;
  std::string text = join({title_of(report.task), " on ", rows.train, " training, ",
                           rows.validation, " validation and ", rows.test, " test rows, after ",
                           report.epochs, report.epochs == 1 ? " epoch.\n" : " epochs.\n"});
  for (const std::string& line : subject) text += printable(line) + "\n";
  if (report.positive) {
    text += join({"The positive class is \"", printable(*report.positive),
                  "\", answered from a probability of ", report.threshold.value, ".\n"});
  }
  text += report.task == Task::language ? text_table(report, judged) : score_table(report, judged);
  if (judged.classes) {
    text += report.thresholds
                ? label_table(*judged.classes, *report.thresholds, part)
                : lay_out(class_lines(*judged.classes, join({"Class (", name_of(part), ")"})));
  }
  if (judged.classes && judged.confusion)
    text += confusion_table(*judged.classes, *judged.confusion);
  if (judged.high_error.is_defined()) {
    text += join({"\n99 in 100 of the ", name_of(part), " rows have an error up to ",
                  figure(judged.high_error), ". A row far above that is odd.\n"});
  }
  if (judged.targets) text += target_table(*judged.targets, part);
  if (report.intervals) text += interval_line(*report.intervals);
  if (!report.notes.empty()) text += "\nNotes\n";
  for (const std::string& note : report.notes) text += join({"- ", printable(note), "\n"});
  return text;
}

}  // namespace netling
