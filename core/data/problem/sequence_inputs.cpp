#include "data/problem/sequence_inputs.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "common/error.h"
#include "data/json_fields.h"
#include "data/sequences/characters.h"
#include "data/sequences/steps.h"

namespace netling {
namespace {

constexpr const char* as_other_column = "a network for sequences reads one text";

double mean_bytes(const Column& column) {
  return static_cast<double>(column.cells.bytes()) / static_cast<double>(column.cells.size());
}

/// The column that the recipe gives an entry, or else the one with the longest texts. -1 for none.
int find_sequence_column(const Problem::State& state) {
  const std::vector<Column>& columns = state.table().columns;
  int stated = -1;
  int longest = -1;
  for (int index = 0; index < std::ssize(columns); ++index) {
    const Column& column = columns[index];
    if (state.is_stated_input(index)) {
      if (state.is_target(index)) {
        refuse_at(code::bad_recipe, {"columns.", column.name},
                  {"the target cannot be an input too."}, {"Remove this entry."});
      }
      if (stated >= 0) {
        refuse_at(code::bad_recipe, {"columns.", column.name},
                  {as_other_column, ", and ", in_quotes(columns[stated].name), " is an input too."},
                  {"Set one of them to \"ignore\"."});
      }
      stated = index;
    }
    if (column.is_numeric() || state.is_target(index) || state.is_ignored(index)) continue;
    // Texts repeat less than categories do, and a long id says less than a short message.
    const auto rank = [&](int at) {
      const Usage::Kind kind = state.usages[at].kind;
      const bool is_id = kind == Usage::Kind::id || kind == Usage::Kind::repeating_id;
      return std::pair(!is_id && columns[at].distinct > few_rows, mean_bytes(columns[at]));
    };
    if (column.distinct > 1 && (longest < 0 || rank(index) > rank(longest))) longest = index;
  }
  return stated >= 0 ? stated : longest;
}

void check_character_entry(const Column& column, const Json& entry) {
  for (const auto& [key, value] : entry.items()) {
    const bool suits = key == "encode" ? value == "characters"
                       : key == "type" ? value == "text"
                                       : is_one_of(key, "minCount maxLength");
    if (suits) continue;
    refuse_at(code::bad_recipe, {"columns.", column.name, ".", key},
              {"does not suit a network for sequences, which reads the column by its characters."},
              {"Remove it, or use only dense layers."});
  }
}

ColumnPlan plan_characters(const Problem::State& state, int index, Json& resolved) {
  const Column& column = state.table().columns[index];
  const Json& entry = state.entries[index];
  check_character_entry(column, entry);
  // Only a text's own characters take time, so there is room for longer ones than training had.
  const std::size_t usual_length =
      std::clamp<std::size_t>(std::bit_ceil(longest_text(column, state.split.train)), 32, 512);
  ColumnPlan plan;
  plan.column = index;
  plan.type = ColumnType::text;
  plan.max_length =
      static_cast<int>(number_at(entry, "maxLength", static_cast<double>(usual_length)));
  const std::size_t rows = state.split.train.size();
  plan.min_count = static_cast<std::uint32_t>(
      number_at(entry, "minCount", rows < few_rows ? 1 : fewest_stored_rows(rows)));
  put_text(resolved, "type", "text");
  put_text(resolved, "encode", "characters");
  put_number(resolved, "maxLength", plan.max_length);
  put_number(resolved, "minCount", plan.min_count);
  return plan;
}

}  // namespace

void choose_sequence(Problem::State& state, const Json& recipe) {
  const Table& table = state.table();
  for (const char* key : {"derived", "pictureSize"}) {
    if (const Json* setting = field(recipe, key); setting == nullptr || setting->empty()) continue;
    refuse_at(code::bad_recipe, {key}, {"does not apply to a network for sequences."},
              {"Remove it."});
  }
  const bool is_table = state.data.kind() == Dataset::Kind::table;
  const bool is_array = !is_table || (state.data.is_array() && field(recipe, "columns")->empty());
  if (is_array && has_steps(state.data)) return;
  const int chosen = is_array ? -1 : find_sequence_column(state);
  if (chosen < 0) {
    refuse_at(code::bad_recipe, {"layers"},
              {"these read sequences, but the data ",
               is_array ? "is pictures." : "has no text column beside the target."},
              {"Give a text column, or arrays with the shape [steps, features]."});
  }

  Json columns = Json::object();
  Mentions left_out;
  for (int index = 0; index < std::ssize(table.columns); ++index) {
    const std::string& name = table.columns[index].name;
    if (state.is_target(index)) {
      state.reasons[index] = "it is the target";
      continue;
    }
    Json resolved;
    if (index == chosen) state.plans.push_back(plan_characters(state, index, resolved));
    state.reasons[index] = index == chosen ? nullptr : as_other_column;
    if (index != chosen && !state.is_ignored(index)) left_out.add({in_quotes(name)});
    put(columns, name, index == chosen ? std::move(resolved) : Json("ignore"));
  }
  if (!state.is_stated_input(chosen)) {
    add_note(state.notes, {"Read ", in_quotes(table.columns[chosen].name), " by its characters."});
  }
  left_out.note(state.notes, join({"Since ", as_other_column, ", these are left out: "}));
  put(state.settings, "columns", std::move(columns));
  put(state.settings, "derived", Json::array());
}

void fit_sequence(const Problem::State& problem, std::span<const Row> train,
                  Encoder::State& encoder) {
  if (problem.plans.empty()) {
    encoder.shape = shape_of_steps(problem.data);
    encoder.steps = std::make_shared<StepScale>(fit_step_scale(problem.data, train, encoder.notes));
    return;
  }
  const ColumnPlan& plan = problem.plans.front();
  const Column& column = problem.table().columns[plan.column];
  Feature& feature = encoder.features.emplace_back();
  feature.name = column.name;
  feature.type = ColumnType::text;
  feature.direct = false;
  feature.fewest_rows = plan.min_count;
  feature.characters = std::make_shared<CharacterSet>(
      fit_characters(column, train, plan.max_length, plan.min_count));
  if (feature.characters->characters.empty()) {
    refuse(code::bad_data,
           {"No character of ", in_quotes(column.name), " is in ", plan.min_count,
            " training rows, so there is nothing to learn from."},
           {"Bring more rows, or lower its minCount."}, {"columns.", column.name, ".minCount"});
  }
  encoder.shape = Shape::sequence(plan.max_length, 1);
  read_characters(feature, column, encoder.notes);  // for what it notes
}

}  // namespace netling
