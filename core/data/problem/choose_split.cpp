#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "data/json_fields.h"
#include "data/problem/groups.h"
#include "data/problem/time_series.h"

namespace netling {
namespace {

/// Shares of all rows that have a target.
constexpr double usual_validation = 0.15;
constexpr double usual_test = 0.2;

/// 3,000 images judge a run well enough, and a network of images gains from every other one.
double default_validation(const Problem::State& state) {
  if (!state.data.inputs().shape.is_image) return usual_validation;
  const double percent = std::ceil(100 * 3000 / static_cast<double>(state.target.rows.size()));
  return std::min(usual_validation, percent / 100);
}

/// Whether leaving a subject's rows on both sides would flatter more than leaving its neighbours in
/// time there. Copies share their moment, and a shop is as much there tomorrow as today.
bool matters_more_than_time(const Groups& groups, const Problem::State& state,
                            const RowSample& sample) {
  if (groups.kind != Groups::Kind::column && groups.kind != Groups::Kind::prefix) return false;
  const Association found = sample.with_target({.codes = groups.codes}, sample.rows());
  const Usage usage = state.usages[groups.columns[0]];
  const bool is_person = usage.kind == Usage::Kind::repeating_id && !usage.is_doubtful;
  return found.is_clear() && (is_person || found.share > 0.99);
}

/// Whether a common class comes only after the training rows, as when classes were gathered in
/// turn.
bool loses_a_class(const Problem::State& state, int time, double test) {
  const Target& target = state.target;
  if (target.task != Task::classification) return false;
  const Splitter by_time{.times = state.table().columns[time].numbers};
  std::vector<std::uint32_t> unseen = target.counts;
  for (const Row row : by_time.split(target.rows, state.validation, test).train) {
    unseen[target.classes[row]] = 0;
  }
  // A tenth of the rows that a class has on average.
  return 10 * target.labels.size() * std::ranges::max(unseen) > target.rows.size();
}

/// Sets state.time and gives the groups: as stated, and otherwise as the rows show them.
std::optional<Groups> choose_bonds(Problem::State& state, const Json& given, double test) {
  const Json* time = field(given, "time");
  const Json* group = field(given, "group");
  if (time != nullptr && time->is_string())
    state.time = governing_column(state, *time, "split.time");
  if (group != nullptr && *group != false) return stated_groups(state, *group);
  if (state.time >= 0 || (time != nullptr && group != nullptr) ||
      state.target.rows.size() < few_rows) {
    return {};
  }

  const RowSample sample(state.table(), state.target, state.target.rows);
  std::optional<Groups> groups = group == nullptr ? find_groups(state, sample) : std::nullopt;
  const int found = time == nullptr ? find_time(state, sample) : -1;
  if (found < 0 || (groups && matters_more_than_time(*groups, state, sample))) return groups;
  if (loses_a_class(state, found, test)) {
    add_note(state.notes, {"The classes came one after another by ",
                           in_quotes(state.table().columns[found].name),
                           ", so the latest rows cannot be held out. The scores may flatter, since "
                           "the time tells the class."});
    return groups;
  }
  state.time = found;
  return {};
}

void use_times(Problem::State& state, bool is_stated) {
  const Column& column = state.table().columns[state.time];
  if (!column.is_numeric()) {
    refuse_at(code::bad_recipe, {"split.time"},
              {in_quotes(column.name), " must hold dates or numbers, but holds such values as ",
               in_quotes(column.written(column.values.rows.back())), "."});
  }
  check_doubt(state.table(), column, state.notes);
  state.splitter.times = column.numbers;
  if (column.type != ColumnType::date && !is_time_column(column)) {
    state.reasons[state.time] = "it orders the split";
  }
  add_note(
      state.notes,
      {"The latest rows by ", in_quotes(column.name), " are held out",
       is_stated ? "" : ", since the target is like that of its neighbours in time (split.time)",
       column.missing > 0 ? ". Those without a time count as earliest" : "",
       ". Before forecasting, train again on all rows (refit)."});
}

void use_groups(Problem::State& state, Groups groups) {
  add_note(state.notes,
           {groups.description(state.table()), " stay together in the split and in folds",
            groups.caution.empty() ? "" : ", where they can", " (split.group)."});
  if (!groups.caution.empty()) add_note(state.notes, {groups.caution});
  state.splitter.groups = std::move(groups.codes);
  if (groups.kind != Groups::Kind::column) return;
  state.group = groups.columns[0];
  if (state.usages[state.group].is_used()) state.reasons[state.group] = "it groups the split";
}

}  // namespace

void choose_split(Problem::State& state, const Json& recipe) {
  const Table& table = state.table();
  const std::vector<Row>& rows = state.target.rows;
  const Json& given = *field(recipe, "split");
  const bool is_small = rows.size() < few_rows;
  const double test = number_at(given, "test", is_small ? 0 : usual_test);
  // The default gives way to a large test part.
  state.validation = number_at(given, "validation",
                               is_small ? 0 : std::min(default_validation(state), (1 - test) / 2));
  if (state.validation + test >= 1) {
    refuse_at(code::bad_recipe, {"split"},
              {"validation and test add up to ", state.validation + test,
               ", which leaves no rows for training."},
              {"Make them smaller."});
  }

  const Json* seed = field(given, "seed");
  if (seed != nullptr) state.splitter.seed = seed->get<std::uint64_t>();

  std::optional<Groups> groups = choose_bonds(state, given, test);
  Json split;
  put_number(split, "validation", state.validation);
  put_number(split, "test", test);
  put(split, "group", groups ? groups->setting(table) : Json(false));
  put(split, "time", state.time < 0 ? Json(false) : Json(table.columns[state.time].name));
  // Left out, it goes on following the recipe's seed when that changes.
  if (seed != nullptr) put(split, "seed", *seed);
  put(state.settings, "split", std::move(split));

  if (state.time >= 0) use_times(state, field(given, "time") != nullptr);
  if (groups) use_groups(state, *std::move(groups));
  state.splitter.classes = state.target.classes;
  state.split = state.splitter.split(rows, state.validation, test);
  if ((test > 0 && state.split.test.empty()) ||
      (state.validation > 0 && state.split.validation.empty())) {
    refuse_at(code::bad_recipe, {"split"},
              {"there are too few ",
               state.group >= 0 ? join({"groups in ", in_quotes(table.columns[state.group].name)})
               : !state.splitter.groups.empty() ? "different rows"
               : state.time >= 0                ? "different times"
                                                : "rows of each class",
               " to hold any out."},
              {"Set split.validation and split.test to 0, or bring more."});
  }
}

}  // namespace netling
