#include <algorithm>

#include "common/error.h"
#include "common/limits.h"
#include "data/json_fields.h"
#include "data/problem/far_values.h"
#include "data/problem/revise_usage.h"
#include "data/problem/text_columns.h"
#include "data/reading/lists.h"

namespace netling {
namespace {

constexpr const char* as_target = "it is the target";
constexpr const char* as_ignored = "the recipe leaves it out";
constexpr const char* as_rare = "each of its values is in only a few rows";

/// Whether a column is a number of the one-hot list whose class is the target.
bool is_part_of_target(const Problem::State& state, int column) {
  const std::vector<Column>& columns = state.table().columns;
  return state.is_ignored(column) && state.target.columns.size() == 1 &&
         list_of_part(columns[column].name) == columns[state.target.columns[0]].name;
}

/// Completes state.reasons: the recipe's word goes before the split's and the column's looks.
void find_reasons(Problem::State& state, const RowSample& train) {
  const Table& table = state.table();
  const std::vector<Json>& entries = state.entries;
  for (int index = 0; index < std::ssize(entries); ++index) {
    const char*& reason = state.reasons[index];
    Usage& usage = state.usages[index];
    if (state.is_target(index) || is_part_of_target(state, index)) {
      if (state.is_stated_input(index)) {
        refuse_at(code::bad_recipe, {"columns.", table.columns[index].name},
                  {"the target cannot be an input too."}, {"Remove this entry."});
      }
      reason = as_target;
      continue;
    }
    // Once a recipe says how a column is read, there is nothing left to judge.
    const bool is_open = field(entries[index], "type") == nullptr && !state.is_ignored(index);
    if (is_open && reason == nullptr && index != state.group) {
      usage = revised_usage(state, index, train);
      if (may_be_text(table.columns[index]) && state.target.task != Task::reconstruction) {
        usage = usage_as_text(state, index, usage, train);
      }
    }
    if (reason == nullptr && !usage.is_used()) reason = usage.reason();
    if (state.is_stated_input(index)) reason = nullptr;
    if (reason == nullptr && state.is_ignored(index)) reason = as_ignored;
  }
  if (std::ranges::count(state.reasons, nullptr) > 0) return;
  // Where nothing else is left, a column that counts 1, 2, 3 is the axis of a curve, and a constant
  // is the input of a teacher's few rows.
  const bool keeps_constants =
      state.target.has_one_answer || (state.has_fixed_network && table.rows < few_rows);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Usage::Kind kind = state.usages[index].kind;
    if ((kind == Usage::Kind::row_number || (kind == Usage::Kind::constant && keeps_constants)) &&
        entries[index].is_null() && state.reasons[index] == state.usages[index].reason() &&
        !table.columns[index].unnamed) {
      state.reasons[index] = nullptr;
    }
  }
  if (std::ranges::count(state.reasons, nullptr) == 0) use_any_text(state);
}

/// 256 categories a column, or fewer where the rows would have over 134 million inputs in all,
/// which bounds the time of an epoch.
std::uint32_t default_max_categories(const Problem::State& state) {
  const Table& table = state.table();
  std::uint32_t most = 256;
  for (; most > 3; most /= 2) {
    double width = 0;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      const Column& column = table.columns[index];
      if (state.reasons[index] != nullptr) continue;
      width += column.is_numeric()
                   ? 1
                   : static_cast<double>(std::min<std::size_t>(column.distinct, most));
    }
    if (width * static_cast<double>(table.rows) <= 0x1p27) break;
  }
  return most;
}

/// The recipe's derived inputs, with the table's columns for indexes and 0 for a frequency that it
/// does not give.
std::vector<Derived> asked_derived(const Problem::State& state, const Json& recipe) {
  const Table& table = state.table();
  const ColumnFinder& finder = state.finder;
  std::vector<int> numbers;
  for (int index = 0; index < std::ssize(table.columns); ++index) {
    if (state.reasons[index] == nullptr && table.columns[index].type == ColumnType::number &&
        state.usages[index].kind != Usage::Kind::codes) {
      numbers.push_back(index);
    }
  }
  std::vector<Derived> all;
  int position = 0;
  for (const Json& item : list_at(recipe, "derived")) {
    const std::string place = join({"derived[", position++, "]"});
    const Derived::Type type =
        derived_named(item.is_string() ? text_of(item) : text_at(item, "type"));
    const bool is_pair = type == Derived::Type::product;
    if (item.is_string()) {
      for (std::size_t at = 0; at < numbers.size(); ++at) {
        if (!is_pair) all.push_back({type, numbers[at], numbers[at], 0});
        for (std::size_t other = at + 1; is_pair && other < numbers.size(); ++other) {
          all.push_back({type, numbers[at], numbers[other], 0});
        }
        check_limit(static_cast<double>(all.size()), limits::inputs, "encoded inputs a row");
      }
      continue;
    }
    const std::span<const Json> names = list_at(item, "of");
    if (names.size() != (is_pair ? 2 : 1)) {
      refuse_at(code::bad_recipe, {place, ".of"},
                {"a ", derived_name(type), " takes ", is_pair ? "two columns." : "one column."});
    }
    all.push_back({type, finder.require(text_of(names.front()), place),
                   finder.require(text_of(names.back()), place), number_at(item, "frequency")});
    if (state.reasons[all.back().first] == as_target ||
        state.reasons[all.back().second] == as_target) {
      refuse_at(code::bad_recipe, {place, ".of"}, {"the target cannot be an input too."});
    }
  }
  return all;
}

/// Turns the indexes of state.derived from columns into plans, and returns its recipe form.
Json resolve_derived(Problem::State& state, std::span<const int> plan_of_column) {
  Json list = Json::array();
  for (Derived& derived : state.derived) {
    std::vector<std::string> names;
    for (int* index : {&derived.first, &derived.second}) {
      names.push_back(state.table().columns[*index].name);
      *index = plan_of_column[*index];
      if (state.plans[*index].type == ColumnType::category ||
          state.plans[*index].type == ColumnType::text) {
        refuse_at(code::bad_recipe, {"derived"},
                  {in_quotes(names.back()), " is not read as numbers."});
      }
    }
    if (derived.type != Derived::Type::product) names.pop_back();
    Json item;
    put_text(item, "type", derived_name(derived.type));
    put_texts(item, "of", names);
    // A standardized column spans about ±1.7, so 3 gives it a wave and a half.
    if (derived.frequency == 0) derived.frequency = state.plans[derived.first].standardizes ? 3 : 1;
    if (derived.type == Derived::Type::sine) put_number(item, "frequency", derived.frequency);
    list.push_back(std::move(item));
  }
  return list;
}

}  // namespace

void choose_inputs(Problem::State& state, const Json& recipe, const RowSample& train) {
  const Table& table = state.table();
  find_reasons(state, train);
  state.derived = asked_derived(state, recipe);
  const std::vector<Json>& entries = state.entries;
  std::vector<std::uint8_t> feeds_derived(entries.size());
  for (const Derived& derived : state.derived) {
    feeds_derived[derived.first] = feeds_derived[derived.second] = 1;
  }

  const PlanContext context{&table,
                            state.split.train,
                            &train,
                            state.target.rows.size() < few_rows,
                            state.match_case,
                            default_max_categories(state),
                            state.time,
                            state.has_fixed_network,
                            std::max(state.target.labels.size(), state.target.columns.size())};
  Mentions coded;
  Mentions far;
  Mentions cased;
  Mentions as_text;
  Json columns = Json::object();
  Mentions left_out;
  std::vector<int> plan_of_column(entries.size());
  for (int index = 0; index < std::ssize(entries); ++index) {
    const Column& column = table.columns[index];
    const char*& reason = state.reasons[index];
    if (reason == as_target) continue;
    const bool is_stated = state.is_stated_input(index);
    Json resolved;
    ColumnPlan plan;
    if (reason == nullptr || feeds_derived[index] != 0) {
      // What feeds a derived input is a number.
      const Usage usage = feeds_derived[index] != 0 ? Usage() : state.usages[index];
      plan =
          plan_column(context, index, usage, is_stated ? entries[index] : Json::object(), resolved);
      if (!plan.has_common_value && !is_stated && !state.has_fixed_network) reason = as_rare;
    }
    if (reason == nullptr || feeds_derived[index] != 0) {
      plan.direct = reason == nullptr;
      plan_of_column[index] = static_cast<int>(state.plans.size());
      state.plans.push_back(plan);
      if (!is_stated && plan.type == ColumnType::text) as_text.add({in_quotes(column.name)});
      if (plan.type == column.type && index != state.time) check_doubt(table, column, state.notes);
      if (!is_stated && column.is_numeric() && plan.type == ColumnType::category) {
        coded.add({in_quotes(column.name)});
      }
      if (!is_stated && plan.match_case && !state.match_case) cased.add({in_quotes(column.name)});
      if (!is_stated && plan.range) far.add({in_quotes(column.name)});
    } else {
      left_out.add({in_quotes(column.name), " (", reason, ")"});
    }
    put(columns, column.name, reason == nullptr ? std::move(resolved) : Json("ignore"));
  }
  if (state.plans.empty() && left_out.count() == 0) {
    refuse(code::bad_data, {"There is no column to learn from beside the target."},
           {"If the table has more, set the separator."}, {"options.separator"});
  }
  if (state.plans.empty()) {
    refuse(code::bad_data,
           {"There is no column to learn from. These are left out: ", left_out.text(), "."},
           {"To use one, give it an encoding under columns."}, {"columns"});
  }
  left_out.note(state.notes, join({"Left out ", counted(left_out.count(), "column"), ": "}));
  as_text.note(state.notes, "Read as text, by its words: ");
  coded.note(state.notes, "Numbers that name things, and measure nothing, are categories in ");
  cased.note(state.notes,
             "The target goes with letter case, so spellings stay apart after all in ");
  far.note(state.notes,
           "Rare far values go with the target, so they are kept apart from the rest in ");
  put(state.settings, "columns", std::move(columns));
  put(state.settings, "derived", resolve_derived(state, plan_of_column));
}

void choose_target_range(Problem::State& state, const Json& recipe, const RowSample& train) {
  Target& target = state.target;
  if (target.task != Task::regression || !target.clips || field(recipe, "clipTarget") != nullptr) {
    return;
  }
  std::vector<Variable> inputs;
  inputs.reserve(state.plans.size());
  for (const ColumnPlan& plan : state.plans) {
    inputs.push_back(Variable::of(state.table().columns[plan.column]));
  }
  for (const Variable one : train.targets()) {
    const std::optional<Range> range = range_of_target(one.numbers, inputs, train);
    if (!range) continue;
    // One range would not suit several targets.
    if (target.columns.size() == 1) target.range = range;
    target.clips = target.range.has_value();
    state.settings["clipTarget"] = clip_setting(target.clips, target.range);
    add_note(state.notes, {"Rare far targets go with the inputs, so they are learnt as they are."});
    return;
  }
}

}  // namespace netling
