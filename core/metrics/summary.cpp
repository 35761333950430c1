#include "metrics/summary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

#include "common/text.h"

namespace netling {
namespace {

using Line = std::vector<std::string>;

/// Larger confusion matrices do not fit a terminal.
constexpr std::size_t widest_confusion = 20;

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

/// One score with about four digits, or nothing when it is absent.
std::string figure(const Json& scores, const char* name) {
  if (!scores.contains(name)) return "";
  const double value = scores[name];
  const double size = std::abs(value);
  const bool extreme = size >= 1e9 || (size > 0 && size < 1e-3);
  const int decimals = size < 10 ? 4 : size < 1000 ? 2 : 0;
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), extreme ? "%.*e" : "%.*f", extreme ? 2 : decimals,
                value);
  return digits.data();
}

std::string score_table(const Json& report, const Json& judged) {
  using Name = std::pair<const char*, const char*>;
  std::array names{Name{"averagePrecision", "Average precision"},
                   Name{"recall", "Recall"},
                   Name{"precision", "Precision"},
                   Name{"f1", "F1"},
                   Name{"accuracy", "Accuracy"},
                   Name{"auc", "AUC"},
                   Name{"r2", "R²"},
                   Name{"rmse", "RMSE"},
                   Name{"mae", "MAE"},
                   Name{"loss", "Loss"}};
  if (report.at("headline") == "accuracy") {
    std::swap(names[0], names[4]);
    std::swap(names[1], names[2]);
  }

  std::vector<Line> lines(names.size() + 1);
  const auto add_column = [&](const std::string& title, const Json& scores, const Json* deviation) {
    lines[0].push_back(title);
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::string cell = figure(scores, names[i].first);
      if (deviation != nullptr && !cell.empty()) cell += " ± " + figure(*deviation, names[i].first);
      lines[i + 1].push_back(cell);
    }
  };
  lines[0].emplace_back();
  for (std::size_t i = 0; i < names.size(); ++i) lines[i + 1].emplace_back(names[i].second);
  for (const char* part : {"train", "validation", "test"}) {
    if (report.contains(part)) add_column(part, report[part], nullptr);
  }
  add_column("guessing", judged.at("baseline"), nullptr);
  if (judged.contains("lastSeason")) {
    const Json& season = judged["lastSeason"];
    add_column(join({"last ", season.at("season").get<std::string>()}), season, nullptr);
  }
  if (report.contains("folds")) {
    const Json& folds = report["folds"];
    add_column(join({folds.at("each").size(), " folds"}), folds.at("mean"), &folds.at("deviation"));
  }
  std::erase_if(lines, [](const Line& line) {
    return std::all_of(line.begin() + 1, line.end(), [](const auto& cell) { return cell.empty(); });
  });
  return lay_out(lines);
}

std::string class_tables(const Json& scores, const char* part) {
  std::vector<Line> classes{{join({"Class (", part, ")"}), "precision", "recall", "F1", "rows"}};
  std::vector<Line> confusion{{"Actual \\ predicted"}};
  for (const Json& entry : scores.at("classes")) {
    const std::string label = entry.at("label");
    Line counts{label};
    for (const Json& count : scores.at("confusion").at(classes.size() - 1)) {
      counts.push_back(count.dump());
    }
    if (counts.size() != scores["classes"].size() + 1) return "";
    classes.push_back({label, figure(entry, "precision"), figure(entry, "recall"),
                       figure(entry, "f1"), entry.at("support").dump()});
    confusion[0].push_back(label);
    confusion.push_back(std::move(counts));
  }
  return lay_out(classes) + (confusion.size() - 1 <= widest_confusion ? lay_out(confusion) : "");
}

std::string target_table(const Json& targets, const char* part) {
  std::vector<Line> lines{{join({"Target (", part, ")"}), "R²", "RMSE", "MAE"}};
  for (auto target = targets.begin(); target != targets.end(); ++target) {
    lines.push_back(
        {target.key(), figure(*target, "r2"), figure(*target, "rmse"), figure(*target, "mae")});
  }
  return lay_out(lines);
}

}  // namespace

const char* judged_part(const Json& report) {
  return report.contains("test") ? "test" : report.contains("validation") ? "validation" : "train";
}

std::string summarise_report(const Json& report) {
  const char* part = judged_part(report);
  const Json& judged = report.at(part);
  const Json& rows = report.at("rows");
  const double epochs = report.at("epochs");

  std::string text = join({report.at("task") == "regression" ? "Regression" : "Classification",
                           " on ", rows.at("train").dump(), " training, ",
                           rows.at("validation").dump(), " validation and ", rows.at("test").dump(),
                           " test rows, after ", epochs, epochs == 1 ? " epoch.\n" : " epochs.\n"});
  if (report.contains("positive")) {
    text +=
        join({"The positive class is \"", printable(report["positive"]),
              "\", answered from a probability of ", report.at("threshold").get<double>(), ".\n"});
  }
  text += score_table(report, judged);
  if (judged.contains("classes")) text += class_tables(judged, part);
  if (judged.contains("targets")) text += target_table(judged["targets"], part);
  if (!report.at("notes").empty()) text += "\nNotes\n";
  for (const Json& note : report["notes"]) text += join({"- ", printable(note), "\n"});
  return text;
}

}  // namespace netling
