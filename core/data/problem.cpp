#include "data/problem.h"

#include "common/error.h"
#include "common/schema.h"
#include "data/json_fields.h"
#include "data/problem/state.h"
#include "data/summaries.h"

namespace netling {
namespace {

/// The recipe's data settings, checked against their schema.
Json checked_settings(const Json& recipe) {
  if (!recipe.is_object()) refuse(code::bad_recipe, {"recipe: expected an object."});
  const Json& schema = data_schema();
  Json checked = Json::object();
  for (const auto& [key, property] : schema.get_ref<const Json::object_t&>()) {
    const Json* given = field(recipe, key);
    if (given == nullptr) given = field(property, "default");
    if (given != nullptr) put(checked, key, resolve(*given, property, key));
  }
  return checked;
}

}  // namespace

Problem::Problem(const Dataset& data, const Json& recipe) {
  const Json checked = checked_settings(recipe);
  const auto state = std::make_shared<State>(data);
  const Table& table = data.table();
  const bool is_table = data.kind() == Dataset::Kind::table;
  if (!is_table && !(field(checked, "columns")->empty() && list_at(checked, "derived").empty())) {
    refuse(code::bad_recipe, {"columns: this and derived are for tables, but the data is images or "
                              "encoded rows. Remove them."});
  }
  state->notes = data.notes();
  state->match_case = flag_at(checked, "matchCase");
  if (const Json* seed = field(recipe, "seed"); seed != nullptr && seed->is_number_integer()) {
    state->splitter.seed = seed->get<std::uint64_t>();
  }
  state->target = choose_target(table, checked, state->settings, state->notes);
  put_flag(state->settings, "matchCase", state->match_case);

  state->reasons.resize(table.columns.size());
  state->usages.resize(table.columns.size());
  for (std::size_t index = 0; is_table && index < table.columns.size(); ++index) {
    state->usages[index] = judge_usage(table, index);
  }
  choose_split(*state, checked);
  if (is_table) {
    choose_inputs(*state, checked);
    note_leaks(*state);
    note_time_order(*state);
  }
  state_ = state;
}

const Json& Problem::settings() const { return state_->settings; }
const std::vector<std::string>& Problem::notes() const { return state_->notes; }
const std::vector<Row>& Problem::rows() const { return state_->target.rows; }
std::span<const std::uint32_t> Problem::class_counts() const { return state_->target.counts; }
const Split& Problem::split() const { return state_->split; }

std::vector<Split> Problem::folds(int count) const {
  return state_->splitter.folds(rows(), count, state_->validation);
}

Json Problem::describe() const {
  const Target& target = state_->target;
  const Table& table = state_->table();
  std::vector<ColumnType> types;
  types.reserve(table.columns.size());
  for (const Column& column : table.columns) types.push_back(column.type);
  for (const ColumnPlan& plan : state_->plans) types[plan.column] = plan.type;
  Json columns = Json::array();
  for (std::size_t index = 0; index < types.size() && !state_->plans.empty(); ++index) {
    columns.push_back(summarize_column(table.columns[index], types[index], state_->reasons[index]));
  }
  Json plan;
  put_text(plan, "task", task_name(target.task));
  put(plan, "columns", std::move(columns));
  if (target.task == Task::regression) return plan;
  Json classes = Json::array();
  for (std::size_t label = 0; label < target.labels.size(); ++label) {
    classes.push_back(summarize_class(target.labels[label], target.counts[label]));
  }
  put(plan, "classes", std::move(classes));
  return plan;
}

}  // namespace netling
