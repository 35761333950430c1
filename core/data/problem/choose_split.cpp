#include <algorithm>

#include "common/error.h"
#include "data/categories.h"
#include "data/json_fields.h"
#include "data/problem/copies.h"
#include "data/problem/state.h"

namespace netling {
namespace {

/// Shares of all rows that have a target.
constexpr double usual_validation = 0.15;
constexpr double usual_test = 0.2;

/// The column that a key of `split` names, or -1.
int governing_column(const Problem::State& state, const Json& split, const char* key) {
  const Json* name = field(split, key);
  if (name == nullptr || !name->is_string()) return -1;
  const std::string place = join({"split.", key});
  const int index = ColumnFinder(state.table()).require(text_of(*name), place);
  if (std::ranges::count(state.target.columns, index) > 0) {
    refuse(code::bad_recipe,
           {place, ": ", in_quotes(text_of(*name)), " is the target. Name another column."});
  }
  return index;
}

/// The id that repeats, and of several the first that names a person. -1 when there is none.
int repeating_id(const Problem::State& state) {
  int found = -1;
  for (int index = 0; index < std::ssize(state.usages); ++index) {
    if (state.usages[index].kind != Usage::Kind::repeating_id ||
        std::ranges::count(state.target.columns, index) > 0) {
      continue;
    }
    if (names_an_owner(state.table().columns[index].name)) return index;
    if (found < 0) found = index;
  }
  return found;
}

void put_column_or_false(Json& split, const char* key, const Table& table, int column) {
  if (column < 0) {
    put_flag(split, key, false);
  } else {
    put_text(split, key, table.columns[column].name);
  }
}

void use_times(Problem::State& state, int index) {
  const Column& column = state.table().columns[index];
  if (!column.is_numeric()) {
    refuse(code::bad_recipe, {"split.time: ", in_quotes(column.name),
                              " must hold dates or numbers, but holds such values as ",
                              in_quotes(column.written(column.values.rows.back())), "."});
  }
  check_doubt(state.table(), column, state.notes);
  state.splitter.times = column.numbers;
  state.reasons[index] = "it orders the split";
  add_note(state.notes,
           {"The latest rows by ", in_quotes(column.name), " are held out",
            column.missing > 0 ? ", and those without a time count as earliest." : "."});
}

/// Keeps rows with the same inputs together, when `asked` to or when they are copies. Returns
/// whether it does.
bool keep_copies_together(Problem::State& state, bool asked) {
  if (state.data.kind() != Dataset::Kind::table) {
    if (asked) refuse(code::bad_recipe, {"split.group: true is for tables. Remove it."});
    return false;
  }
  const auto group = asked ? group_alike_rows : group_copies;
  state.splitter.groups = group(state.table(), state.usages, state.target);
  if (state.splitter.groups.empty()) return false;
  add_note(state.notes, {"Identical rows stay together in the split and in folds (split.group)."});
  return true;
}

}  // namespace

void choose_split(Problem::State& state, const Json& recipe) {
  const Table& table = state.table();
  const std::vector<Row>& rows = state.target.rows;
  const Json& given = *field(recipe, "split");
  const bool is_small = rows.size() < few_rows;
  const double test = number_at(given, "test", is_small ? 0 : usual_test);
  // The default gives way to a large test part.
  state.validation =
      number_at(given, "validation", is_small ? 0 : std::min(usual_validation, (1 - test) / 2));
  if (state.validation + test >= 1) {
    refuse(code::bad_recipe, {"split: validation and test add up to ", state.validation + test,
                              ", which leaves no rows for training. Make them smaller."});
  }

  const Json* seed = field(given, "seed");
  if (seed != nullptr) state.splitter.seed = seed->get<std::uint64_t>();

  const int time = governing_column(state, given, "time");
  int group = governing_column(state, given, "group");
  const Json* stated_group = field(given, "group");
  const bool judges_group = stated_group == nullptr && time < 0;
  if (judges_group) group = repeating_id(state);
  const bool asked_copies = stated_group != nullptr && *stated_group == true;
  const bool by_copies = (asked_copies || (judges_group && group < 0 && !is_small)) &&
                         keep_copies_together(state, asked_copies);
  if (time >= 0) use_times(state, time);
  if (group >= 0) {
    state.splitter.groups = categories_of(table.columns[group], state.match_case).codes;
    if (state.usages[group].is_used()) state.reasons[group] = "it groups the split";
    add_note(state.notes, {"Rows that share a value of ", in_quotes(table.columns[group].name),
                           " stay together in the split and in folds (split.group)."});
  }
  state.splitter.classes = state.target.classes;
  state.split = state.splitter.split(rows, state.validation, test);
  if ((test > 0 && state.split.test.empty()) ||
      (state.validation > 0 && state.split.validation.empty())) {
    refuse(code::bad_recipe,
           {"split: there are too few ",
            group >= 0  ? join({"groups in ", in_quotes(table.columns[group].name)})
            : by_copies ? "different rows"
            : time >= 0 ? "different times"
                        : "rows of each class",
            " to hold any out. Set validation and test to 0, or bring more."});
  }

  Json split;
  put_number(split, "validation", state.validation);
  put_number(split, "test", test);
  if (by_copies) {
    put_flag(split, "group", true);
  } else {
    put_column_or_false(split, "group", table, group);
  }
  put_column_or_false(split, "time", table, time);
  // Left out, it goes on following the recipe's seed when that changes.
  if (seed != nullptr) put(split, "seed", *seed);
  put(state.settings, "split", std::move(split));
}

}  // namespace netling
