// A problem whose targets and inputs are those of an encoder that is fitted already.

#include <algorithm>

#include "common/error.h"
#include "data/categories.h"
#include "data/encoding/matching.h"
#include "data/encoding/state.h"
#include "data/json_fields.h"
#include "data/language/language_problem.h"
#include "data/problem/several_targets.h"
#include "data/problem/state.h"
#include "data/reconstruction/reconstruction_problem.h"

namespace netling {
namespace {

Target frozen_target(const Table& table, const Encoder::State& encoder, const Encoded& encoded) {
  Target target{.task = encoder.task, .rows = encoded.answered, .labels = encoder.labels};
  const std::size_t width = encoder.targets.size();
  for (std::size_t at = 0; at < width; ++at) {
    const Column& column = answer_column(table, encoder, at);
    target.columns.push_back(static_cast<int>(&column - table.columns.data()));
    if (encoder.task != Task::multi_label) continue;
    std::vector<std::int32_t>& flags = target.flags.emplace_back(table.rows, Distinct::missing);
    for (const Row row : target.rows) flags[row] = encoded.actual[row * width + at] == 1 ? 1 : 0;
  }
  if (!target.flags.empty()) target.classes = rarest_labels(target);
  if (encoded.classes.empty()) return target;
  target.classes.assign(table.rows, Distinct::missing);
  target.counts.resize(target.labels.size());
  for (const Row row : target.rows) ++target.counts[target.classes[row] = encoded.classes[row]];
  return target;
}

/// The values of a column whose `codes` are unknown_category, commonest first.
struct UnknownValues {
  UnknownValues(const Column& column, std::span<const std::int32_t> codes, std::uint32_t fewest) {
    Dictionary seen;
    std::vector<Row> firsts;
    std::vector<std::uint32_t> counts;
    for (Row row = 0; row < codes.size(); ++row) {
      if (codes[row] != unknown_category) continue;
      const auto code = static_cast<std::size_t>(seen.add(column.written(row)));
      if (code == counts.size()) firsts.push_back(row);
      counts.resize(firsts.size());
      ++counts[code];
      ++rows;
    }
    for (const Row code : commonest_first(counts)) {
      if (counts[code] >= fewest) named.add({in_quotes(column.written(firsts[code]))});
    }
  }

  std::size_t rows = 0;
  Mentions named;  ///< Those that at least `fewest` rows have.
};

void note_unseen_classes(Problem::State& state, const Encoder::State& encoder) {
  if (encoder.labels.empty()) return;
  const Column& column = state.table().columns[state.target.columns[0]];
  const UnknownValues unknown(
      column,
      match_categories(column, encoder.labels, encoder.match_case, encoder.targets[0].convention),
      1);
  unknown.named.note(state.notes,
                     join({"Left out ", counted(unknown.rows, "row"),
                           " of classes that the model does not have: "}),
                     ". To learn those, train afresh.");
  Mentions absent;
  for (std::size_t label = 0; label < encoder.labels.size(); ++label) {
    if (state.target.counts[label] == 0) absent.add({in_quotes(encoder.labels[label])});
  }
  absent.note(state.notes, "These rows have no example of ",
              ", so the model may come to answer that less often. Add the earlier rows to them.");
}

/// Sets the plans and the reasons, and notes the columns and categories that the model cannot read.
void take_columns(Problem::State& state, const Encoder::State& encoder, const Json& recipe) {
  const Table& table = state.table();
  std::ranges::fill(state.reasons, "the earlier model does not read it");
  for (const int index : state.target.columns) state.reasons[index] = "it is the target";
  std::vector<std::uint8_t> is_known(table.columns.size());
  for (const auto& [name, entry] : field(recipe, "columns")->get_ref<const Json::object_t&>()) {
    if (const int index = state.finder.find(name); index >= 0) is_known[index] = 1;
  }

  Mentions unseen;
  for (const Feature& feature : encoder.features) {
    const int index = state.finder.find(feature.name);
    if (index < 0) continue;  // the encoder has found it by its place
    state.reasons[index] = nullptr;
    ColumnPlan& plan = state.plans.emplace_back();
    plan.column = index;
    plan.type = feature.type;
    if (feature.type != ColumnType::category) continue;
    const Column& column = table.columns[index];
    Notes repeated;
    const UnknownValues unknown(
        column, read_feature(feature, table, column, encoder.match_case, repeated).codes,
        fewest_stored_rows(table.rows));
    if (unknown.rows == 0) continue;
    unseen.add({in_quotes(column.name), " (", counted(unknown.rows, "row"),
                unknown.named.count() > 0 ? ": " : "", unknown.named.text(), ")"});
  }
  unseen.note(state.notes, "Unseen or rare categories get no input of their own, in ",
              ". To tell them apart, train afresh.");

  Mentions added;
  for (int index = 0; index < std::ssize(table.columns) && !state.plans.empty(); ++index) {
    if (is_known[index] == 0 && state.reasons[index] != nullptr && !state.is_target(index)) {
      added.add({in_quotes(table.columns[index].name)});
    }
  }
  added.note(state.notes,
             "The model does not read these new columns: ", ". To use them, train afresh.");
}

}  // namespace

Problem::Problem(const Dataset& data, const Json& recipe, const Encoder& encoder,
                 const Encoded& encoded) {
  if (encoder.language() != nullptr) {
    Json settings = recipe;
    // A text has no columns, whatever the earlier model was trained on.
    if (data.kind() == Dataset::Kind::text) settings.erase("target");
    state_ = pose_language(data, settings, recipe, encoder.language());
    return;
  }
  const auto state = std::make_shared<State>(data);
  const Table& table = data.table();
  const Encoder::State& fitted = encoder.state();
  for (const auto& [key, value] : recipe.get_ref<const Json::object_t&>()) {
    if (key != "split" && data_schema().contains(key)) put(state->settings, key, value);
  }
  state->notes = encoded.notes;
  state->match_case = fitted.match_case;
  state->splitter.seed = recipe.at("seed");
  state->target = fitted.task == Task::reconstruction
                      ? reconstruction_target(table, recipe, state->settings)
                      : frozen_target(table, fitted, encoded);
  state->entries.resize(table.columns.size());
  state->reasons.resize(table.columns.size());
  state->usages.resize(table.columns.size());
  const bool is_table = data.kind() == Dataset::Kind::table;
  for (std::size_t index = 0; is_table && index < table.columns.size(); ++index) {
    state->usages[index] = judge_usage(table, index);
  }
  if (field(recipe, "size") != nullptr) sample_rows(*state, recipe);
  choose_split(*state, recipe);
  note_unseen_classes(*state, fitted);
  if (is_table) take_columns(*state, fitted, recipe);
  state_ = state;
}

const Splitter& Problem::splitter() const { return state_->splitter; }

}  // namespace netling
