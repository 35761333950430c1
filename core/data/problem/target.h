#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/json.h"
#include "data/encoder.h"
#include "data/encoding/scaling.h"
#include "data/table.h"

namespace netling {

/// What is to be predicted.
struct Target {
  Task task = Task::classification;
  std::vector<int> columns{};
  std::vector<Row> rows{};      ///< Those that have every target.
  bool has_one_answer = false;  ///< A few rows share it, and the recipe says what to train on them.

  // Classification.
  std::vector<std::string> labels{};    ///< Sorted, but of two the positive is second.
  std::vector<std::int32_t> classes{};  ///< For each of the table's rows; negative where missing.
  std::vector<std::uint32_t> counts{};  ///< For each label.

  // Several labels. Their `classes` serve only to split the rows evenly.
  std::vector<std::vector<std::int32_t>> flags{};  ///< [label][row]; negative where missing.

  // Regression.
  bool scales = true;
  bool clips = true;
  std::optional<Range> range{};  ///< What it clips to. Without one, it clips only wild values.
};

/// Reads the recipe's `target`, `task`, `positive`, `scaleTarget` and `clipTarget`, and writes them
/// to `settings` with their defaults. `whole` is the recipe with its network.
Target choose_target(const Table& table, const Json& recipe, const Json& whole, Json& settings,
                     Notes& notes);

/// The columns that the recipe has `named`, or without any the answers that came with arrays.
std::vector<int> target_columns(const Table& table, const Json* named);

/// The range of a `clip` or `clipTarget` that is a list, and the setting again.
std::optional<Range> stated_range(const Json& setting, std::string_view place);
Json clip_setting(bool clips, const std::optional<Range>& range);

/// Which of two labels stands for yes, by their spelling alone: 0, 1, or -1 when that is unclear.
int true_like(const std::string& first, const std::string& second);

/// A label or a category that a recipe gives as text, a number or a boolean.
std::string spelling_of(const Json& value);

}  // namespace netling
