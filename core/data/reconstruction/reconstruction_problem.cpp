#include "data/reconstruction/reconstruction_problem.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "common/error.h"
#include "common/limits.h"
#include "data/distinct.h"
#include "data/json_fields.h"

namespace netling {
namespace {

/// Each row's class, with one more for rows that lack it. Empty if the column is no classes.
std::vector<std::int32_t> classes_of_labels(const Table& table, const Column& labels) {
  if (labels.distinct >= limits::categories || 2 * labels.distinct > table.rows) return {};
  std::vector<std::int32_t> classes =
      labels.is_numeric() ? distinct_numbers(labels.numbers).codes : labels.values.codes;
  const std::int32_t lacking = std::max(std::ranges::max(classes), -1) + 1;
  std::ranges::replace_if(classes, [](std::int32_t code) { return code < 0; }, lacking);
  return classes;
}

}  // namespace

Target reconstruction_target(const Table& table, const Json& recipe, Json& settings) {
  for (const char* key : {"positive", "scaleTarget", "clipTarget", "derived"}) {
    const Json* stated = field(recipe, key);
    if (stated == nullptr || stated->empty()) continue;
    refuse_at(code::bad_recipe, {key}, {"is not for reconstruction."}, {"Leave it out."});
  }
  Target target{.task = Task::reconstruction};
  const Json* named = field(recipe, "target");
  if (named != nullptr || table.answer_columns > 0) target.columns = target_columns(table, named);
  if (named != nullptr) put(settings, "target", *named);
  put_text(settings, "task", "reconstruction");
  target.rows.resize(table.rows);
  std::iota(target.rows.begin(), target.rows.end(), Row{0});
  if (target.columns.size() == 1) {
    target.classes = classes_of_labels(table, table.columns[target.columns[0]]);
  }
  return target;
}

void check_rebuilt_inputs(const Problem::State& state) {
  if (state.reads_sequences) {
    refuse_at(code::bad_recipe, {"task"},
              {"reconstruction is for pictures and tables, and not for sequences."},
              {"Use dense or convolutional layers."});
  }
  for (const ColumnPlan& plan : state.plans) {
    if (plan.embedding.width == 0) continue;
    refuse_at(code::bad_recipe, {"columns.", state.table().columns[plan.column].name},
              {"reconstruction cannot give back a text or an embedded category."},
              {R"(Set it to "oneHot" or "ignore".)"});
  }
}

}  // namespace netling
