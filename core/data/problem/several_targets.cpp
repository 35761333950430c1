#include "data/problem/several_targets.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/categories.h"
#include "data/encoding/flags.h"
#include "data/json_fields.h"

namespace netling {
namespace {

bool asks_for_regression(const Json& recipe) {
  if (flag_at(recipe, "scaleTarget") || field(recipe, "clipTarget") != nullptr) return true;
  const Json* loss = field(recipe, "loss");
  if (loss != nullptr && *loss != "binaryCrossEntropy") return true;
  const Json* layers = field(recipe, "layers");
  if (layers == nullptr || !layers->is_array() || layers->empty()) return false;
  const Json* activation = field(layers->back(), "activation");
  return activation == nullptr || *activation != "sigmoid";
}

/// How many rows have each label.
std::vector<double> count_labels(const Target& target) {
  std::vector<double> counts;
  for (const std::vector<std::int32_t>& flags : target.flags) {
    double& count = counts.emplace_back();
    for (const Row row : target.rows) count += flags[row];
  }
  return counts;
}

}  // namespace

std::vector<std::int32_t> rarest_labels(const Target& target) {
  const std::vector<double> counts = count_labels(target);
  if (std::ssize(counts) >= limits::categories) return {};
  constexpr int fewest_rows = 5;
  const auto rest = static_cast<std::int32_t>(counts.size());
  std::vector<std::int32_t> classes(target.flags[0].size(), rest);
  for (std::int32_t label = 0; label < rest; ++label) {
    for (const Row row : target.rows) {
      const bool is_rarer = classes[row] == rest || counts[label] < counts[classes[row]];
      if (target.flags[label][row] == 1 && is_rarer) classes[row] = label;
    }
  }
  std::vector<int> sizes(rest + 1);
  for (const Row row : target.rows) ++sizes[classes[row]];
  for (std::int32_t& own : classes) {
    if (sizes[own] < fewest_rows) own = rest;
  }
  return classes;
}

Task infer_several(const Table& table, const Target& target, const Json& recipe) {
  bool are_numbers = true;
  for (const int index : target.columns) {
    const Column& column = table.columns[index];
    const bool may_be_flags = !column.is_numeric() || column.distinct <= 2;
    if (!may_be_flags ||
        std::ranges::count(read_flags(column, column.convention), unknown_category) > 0) {
      return Task::regression;
    }
    are_numbers = are_numbers && !column.numbers.empty();
  }
  return are_numbers && asks_for_regression(recipe) ? Task::regression : Task::multi_label;
}

void find_labels(Target& target, const Table& table, Notes& notes) {
  for (const int index : target.columns) {
    const Column& column = table.columns[index];
    require_flags(table, column, target.flags.emplace_back(read_flags(column, column.convention)));
  }
  for (Row row = 0; row < table.rows; ++row) {
    const auto lacks = [&](const std::vector<std::int32_t>& flags) { return flags[row] < 0; };
    if (std::ranges::none_of(target.flags, lacks)) target.rows.push_back(row);
  }
  if (target.rows.empty()) {
    refuse(code::bad_data, {"No row has all of the targets."},
           {"An empty cell counts as missing. If it means no, write 0 in it."}, {"target"});
  }

  const std::vector<double> counts = count_labels(target);
  Mentions constant;
  for (std::size_t label = 0; label < target.flags.size(); ++label) {
    if (counts[label] == 0 || counts[label] == static_cast<double>(target.rows.size())) {
      constant.add({in_quotes(table.columns[target.columns[label]].name)});
    }
  }
  if (std::cmp_equal(constant.count(), counts.size())) {
    refuse(code::bad_data, {"Every row has the same labels, so there is nothing to learn."},
           {target.rows.size() < table.rows
                ? "An empty cell counts as missing. If it means no, write 0 in it."
                : ""},
           {"target"});
  }
  constant.note(notes, "These labels are the same in every row, so nothing is learnt of them: ");
  target.classes = rarest_labels(target);
}

}  // namespace netling
