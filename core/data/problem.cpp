#include "data/problem.h"

#include <algorithm>

#include "common/error.h"
#include "common/fields.h"
#include "common/schema.h"
#include "data/json_fields.h"
#include "data/language/language_problem.h"
#include "data/problem/sequence_inputs.h"
#include "data/problem/state.h"
#include "data/reading/lists.h"
#include "data/reading/plain_rows.h"
#include "data/reconstruction/reconstruction_problem.h"
#include "data/summaries.h"

namespace netling {
namespace {

/// The recipe's data settings, checked against their schema.
Json checked_settings(const Json& recipe) {
  if (!recipe.is_object()) refuse_at(code::bad_recipe, {"recipe"}, {"expected an object."});
  const Json& schema = data_schema();
  Json checked = Json::object();
  for (const auto& [key, property] : schema.get_ref<const Json::object_t&>()) {
    const Json* given = field(recipe, key);
    if (given == nullptr) given = field(property, "default");
    if (given != nullptr) put(checked, key, resolve(*given, property, key));
  }
  return checked;
}

void read_entries(Problem::State& state, const Json& recipe) {
  state.entries.resize(state.table().columns.size());
  for (const auto& [name, given] : field(recipe, "columns")->get_ref<const Json::object_t&>()) {
    Json& entry = state.entries[state.finder.require(name, "columns")];
    entry = given.is_object() ? given : Json();
    if (given.is_string()) put_text(entry, "encode", text_of(given));
    if (text_at(entry, "encode") == "characters") state.reads_sequences = true;
  }
}

/// Whether any of the `layers` of a recipe, or of a layer, is one of those for sequences.
bool has_sequence_layer(const Json& holder) {
  for (const Json& layer : list_at(holder, "layers")) {
    constexpr std::string_view types =
        "embedding positions attention transformer rnn gru lstm timePool lookBack";
    if (is_one_of(text_at(layer, "type"), types) || has_sequence_layer(layer)) return true;
  }
  return false;
}

void refuse_embeddings(const Problem::State& state) {
  for (const ColumnPlan& plan : state.plans) {
    if (plan.embedding.width == 0) continue;
    refuse_at(code::bad_recipe, {"optimizer"},
              {"mutation cannot train the embedding of ",
               in_quotes(state.table().columns[plan.column].name), "."},
              {"Use another optimiser, or leave that column out."});
  }
}

[[noreturn]] void refuse_folds_of_text() {
  refuse(code::bad_argument, {"A language model is not cross-validated."},
         {"Leave folds out, and read the validation loss."}, {"options.folds"});
}

}  // namespace

bool Problem::State::is_target(int column) const {
  return std::ranges::count(target.columns, column) > 0;
}

bool Problem::State::is_ignored(int column) const {
  return text_at(entries[column], "encode") == "ignore";
}

bool Problem::State::is_stated_input(int column) const {
  return !entries[column].is_null() && !is_ignored(column);
}

Problem::Problem(const Dataset& data, const Json& recipe, const std::optional<Fold>& fold) {
  Json checked = checked_settings(recipe);
  if (data.kind() == Dataset::Kind::text || text_at(checked, "task") == "language") {
    if (field(checked, "size") != nullptr) {
      refuse_at(code::bad_recipe, {"size"}, {"is for rows, and a text has none."},
                {"Leave it out, and set windows to shorten an epoch."});
    }
    state_ = pose_language(data, checked, recipe);
    if (fold) refuse_folds_of_text();
    return;
  }
  for (const char* key : {"context", "list", "windows"}) {
    if (field(recipe, key) == nullptr) continue;
    refuse_at(code::bad_recipe, {key}, {"is for the language task."}, {"Leave it out."});
  }
  const bool rebuilds = text_at(checked, "task") == "reconstruction";
  if (field(checked, "target") == nullptr && data.table().answer_columns == 0 && !rebuilds) {
    if (Json target = plain_target(data.table()); !target.is_null())
      put(checked, "target", std::move(target));
  }
  if (!lists_in(data.table()).empty()) name_list_parts(checked, data.table());
  const auto state = std::make_shared<State>(data);
  const Table& table = data.table();
  const bool is_table = data.kind() == Dataset::Kind::table;
  if (!is_table && !(field(checked, "columns")->empty() && list_at(checked, "derived").empty())) {
    refuse_at(code::bad_recipe, {"columns"},
              {"this and derived are for tables, but the data is images or encoded rows."},
              {"Remove them."});
  }
  state->notes = data.notes();
  state->match_case = flag_at(checked, "matchCase");
  const Json* optimizer = field(recipe, "optimizer");
  const bool mutates = optimizer != nullptr && text_at(*optimizer, "type") == "mutation";
  const bool embeds =
      !rebuilds && flag_at(checked, "embedColumns", field(recipe, "layers") == nullptr);
  state->has_fixed_network = mutates || !embeds;
  // Written out, it stays on once the layers are, so changing those changes no input.
  if (is_table && embeds) put_flag(state->settings, "embedColumns", true);
  const Json* embeddings = field(recipe, "embeddings");
  state->may_embed_numbers =
      embeddings != nullptr ? text_at(*embeddings, "numbers") != "none" : embeds;
  if (const Json* seed = field(recipe, "seed"); seed != nullptr && seed->is_number_integer()) {
    state->splitter.seed = seed->get<std::uint64_t>();
  }
  state->target = rebuilds ? reconstruction_target(table, checked, state->settings)
                           : choose_target(table, checked, recipe, state->settings, state->notes);
  put_flag(state->settings, "matchCase", state->match_case);

  state->reasons.resize(table.columns.size());
  state->usages.resize(table.columns.size());
  for (std::size_t index = 0; is_table && index < table.columns.size(); ++index) {
    state->usages[index] = judge_usage(table, index);
  }
  state->reads_sequences = has_sequence_layer(recipe);
  read_entries(*state, checked);
  if (field(checked, "size") != nullptr) sample_rows(*state, checked);
  choose_split(*state, checked);
  if (fold) {
    std::vector<Split> all =
        state->splitter.folds(state->target.rows, fold->count, state->validation);
    if (fold->index < 0 || fold->index >= fold->count) {
      refuse(code::bad_argument, {"There is no fold ", fold->index, " among ", fold->count, "."});
    }
    state->split = std::move(all[fold->index]);
  }
  if (state->reads_sequences) {
    if (rebuilds) check_rebuilt_inputs(*state);
    choose_sequence(*state, checked);
    state_ = state;
    return;
  }
  if (!is_table || field(checked, "pictureSize") != nullptr) {
    const Json* base = field(recipe, "base");
    choose_picture_size(*state, checked, !is_table && base != nullptr && *base != "none");
  }
  if (is_table) {
    const RowSample train(table, state->target, state->split.train);
    choose_inputs(*state, checked, train);
    if (mutates) refuse_embeddings(*state);
    choose_target_range(*state, checked, train);
    if (rebuilds) {
      check_rebuilt_inputs(*state);
    } else {
      note_leaks(*state, train);
    }
  }
  state_ = state;
}

const Json& Problem::settings() const { return state_->settings; }
const std::vector<std::string>& Problem::notes() const { return state_->notes; }
const std::vector<Row>& Problem::rows() const { return state_->target.rows; }
std::span<const std::int32_t> Problem::classes() const { return state_->target.classes; }
std::span<const std::uint32_t> Problem::class_counts() const { return state_->target.counts; }
const Split& Problem::split() const { return state_->split; }
bool Problem::is_forecast() const { return state_->time >= 0; }

const Windows* Problem::windows() const { return state_->windows.get(); }

Encoded Problem::encode(const Encoder& encoder) const {
  if (state_->windows) return encode_windows(state_->windows, encoder);
  return encoder.encode_with_answers(state_->data);
}

std::vector<Split> Problem::folds(int count) const {
  if (state_->windows) refuse_folds_of_text();
  return state_->splitter.folds(rows(), count, state_->validation);
}

std::vector<Split> Problem::folds_of(std::span<const Row> rows, int count) const {
  return state_->splitter.folds(rows, count, 0);
}

double Problem::cases(std::span<const Row> rows) const {
  const std::vector<std::int32_t>& groups = state_->splitter.groups;
  const auto count = static_cast<double>(rows.size());
  if (groups.empty()) return count;
  // Kish's effective size: the square of the rows, over the sum of the groups' squares.
  std::vector<std::uint32_t> sizes(groups.size());
  double squares = 0;
  for (const Row row : rows) squares += groups[row] < 0 ? 1 : 2.0 * sizes[groups[row]]++ + 1;
  return count * count / squares;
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
  put_text(plan, "task", name_of(target.task));
  put(plan, "columns", std::move(columns));
  if (target.labels.empty()) return plan;
  Json classes = Json::array();
  for (std::size_t label = 0; label < target.labels.size(); ++label) {
    classes.push_back(summarize_class(target.labels[label], target.counts[label]));
  }
  put(plan, "classes", std::move(classes));
  return plan;
}

}  // namespace netling
