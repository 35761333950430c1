#include <algorithm>
#include <cmath>
#include <functional>

#include "data/problem/copies.h"
#include "data/problem/groups.h"
#include "data/problem/names.h"
#include "data/problem/near_copies.h"

namespace netling {
namespace {

/// Looks for groups by each of the signs that they leave, and keeps those that bind the most rows.
class GroupSearch {
 public:
  GroupSearch(const Problem::State& state, const RowSample& sample)
      : state_(&state), table_(&state.table()), sample_(&sample) {}

  std::optional<Groups> run() && {
    if (state_->data.kind() != Dataset::Kind::table) {
      try_copies(ComparedRows(state_->data.inputs()), {Groups::Kind::identical}, fewest_copies);
      return std::move(best_);
    }
    for (const auto search :
         {&GroupSearch::by_ids, &GroupSearch::by_prefixes, &GroupSearch::by_subjects,
          &GroupSearch::by_copies, &GroupSearch::by_nearness}) {
      // An id that repeats in a few rows must not hide copies of a great many.
      if (4 * bound_ < table_->rows) std::invoke(search, this);
    }
    return std::move(best_);
  }

 private:
  static constexpr std::size_t fewest_copies = 5;

  [[nodiscard]] std::vector<int> columns_where(
      const std::function<bool(const Column&, Usage)>& holds) const {
    std::vector<int> columns;
    for (int index = 0; index < std::ssize(table_->columns); ++index) {
      if (!state_->is_target(index) && holds(table_->columns[index], state_->usages[index])) {
        columns.push_back(index);
      }
    }
    return columns;
  }

  /// Fewer groups than this are the classes themselves, or too few to hold some out.
  [[nodiscard]] std::size_t fewest_groups() const {
    return std::max<std::size_t>(10, 2 * state_->target.labels.size());
  }

  /// How much of the target's variance the groups explain, and 0 when that may be chance.
  [[nodiscard]] double share_of_target(Variable key, std::size_t distinct) const {
    const Association found = sample_->with_target(key, distinct);
    return found.is_clear() && found.groups >= fewest_groups() ? found.share : 0;
  }

  /// Whether the other inputs are so alike within a value that they would give it away.
  [[nodiscard]] bool shows_in_inputs(int index) const {
    constexpr std::size_t most_looked_at = 30;
    const Column& column = table_->columns[index];
    std::vector<int> others = columns_where(
        [&](const Column& other, Usage usage) { return &other != &column && usage.is_used(); });
    others.resize(std::min(others.size(), most_looked_at));
    const std::size_t alike = std::ranges::count_if(others, [&](int other) {
      const Association found =
          associate(Variable::of(column), Variable::of(table_->columns[other]),
                    sample_->rows_for(column.distinct));
      return found.share > 0.5 && (column.is_numeric() ? found.is_unordered() : found.is_clear());
    });
    return alike > 0 && 2 * alike >= others.size();
  }

  void offer(Groups groups) {
    std::vector<std::uint8_t> seen(table_->rows);
    std::size_t bound = 0;  // rows that follow another of their group
    for (const std::int32_t code : groups.codes) {
      if (code >= 0) bound += std::exchange(seen[code], 1);
    }
    if (bound <= bound_) return;
    bound_ = bound;
    best_ = std::move(groups);
  }

  /// `store_id` is a subject, unless it is a category that the target goes with.
  [[nodiscard]] bool is_subject(int index) const {
    const Column& column = table_->columns[index];
    if (!state_->usages[index].is_doubtful) return true;
    const Variable key = Variable::of(column);
    const bool is_named = names_an_id(column.name);
    if (4 * column.distinct > table_->rows) {
      // Large amounts look like ids too, and now and then two are the same.
      return is_named || !column.is_numeric() || 3 * column.distinct < 2 * table_->rows;
    }
    const Association found = sample_->with_target(key, column.distinct);
    return !found.is_clear() || (is_named && found.share > 0.8) || shows_in_inputs(index);
  }

  /// An id that repeats, and of several the first that names a person.
  void by_ids() {
    std::vector<int> ids = columns_where(
        [](const Column&, Usage usage) { return usage.kind == Usage::Kind::repeating_id; });
    auto found = std::ranges::find_if(
        ids, [&](int index) { return names_an_owner(table_->columns[index].name); });
    if (found == ids.end())
      found = std::ranges::find_if(ids, [&](int at) { return is_subject(at); });
    if (found != ids.end()) offer(with_codes({Groups::Kind::column, {*found}}, *state_));
  }

  /// Ids such as `300_1` and `300_2`, whose start names the subject.
  void by_prefixes() {
    for (const int index : columns_where([](const Column& column, Usage usage) {
           return !usage.is_used() && column.cells.size() > 0 && column.distinct >= few_rows;
         })) {
      const std::string_view cell = table_->columns[index].cells[sample_->rows()[0]];
      if (cell.find_first_of(" @") != std::string_view::npos) continue;
      const auto cuts = std::ranges::count_if(
          cell, [](char letter) { return id_separators.find(letter) != std::string_view::npos; });
      for (int parts = 1; parts <= std::min<std::ptrdiff_t>(cuts, 3); ++parts) {
        Groups groups = with_codes({Groups::Kind::prefix, {index}, parts}, *state_);
        const auto distinct =
            static_cast<std::size_t>(std::int64_t{std::ranges::max(groups.codes)} + 1);
        if (3 * distinct > 2 * table_->rows) break;
        if (share_of_target({.codes = groups.codes}, distinct) > 0.25) offer(std::move(groups));
      }
    }
  }

  /// A column of any name within whose values the target stays, and the other inputs nearly do.
  void by_subjects() {
    for (const int index : columns_where([&](const Column& column, Usage) {
           return column.type != ColumnType::date && column.distinct >= fewest_groups() &&
                  3 * column.distinct <= 2 * table_->rows && is_whole(column) &&
                  !names_a_measure(column.name) && !names_a_kind(column.name);
         })) {
      const Column& column = table_->columns[index];
      if (state_->is_stated_input(index)) continue;
      // A car's model all but fixes its price, and is still a category to learn from.
      const double enough = state_->target.task == Task::regression ? 0.97 : 0.85;
      if (share_of_target(Variable::of(column), column.distinct) > enough &&
          shows_in_inputs(index)) {
        offer(with_codes({Groups::Kind::column, {index}}, *state_));
        return;
      }
    }
  }

  bool try_copies(const ComparedRows& rows, Groups groups, std::size_t fewest) {
    Distinct alike = rows.alike();
    if (alike.size() < std::max(few_rows, fewest_groups()) ||
        !rows.has_copies(alike, *sample_, fewest)) {
      return false;
    }
    groups.codes = std::move(alike.codes);
    offer(std::move(groups));
    return true;
  }

  /// Rows that are the same in every input, or in all but a reference number or time of entry, or
  /// in the columns that describe a subject who was measured several times.
  void by_copies() {
    const std::vector<int> all = identical_columns(*state_);
    const std::size_t rows = table_->rows;
    const auto without = [&](const std::function<bool(const Column&)>& differs) {
      std::vector<int> columns = all;
      std::erase_if(columns, [&](int index) { return differs(table_->columns[index]); });
      return columns;
    };
    const auto is_unique = [&](const Column& column) { return column.distinct == rows; };
    const std::vector<int> unreferenced = without([&](const Column& column) {
      return 20 * column.distinct >= 19 * rows &&
             (column.type == ColumnType::date || is_whole(column));
    });
    const std::vector<int> steady =
        without([&](const Column& column) { return 3 * column.distinct > rows; });
    // Fewer columns are alike more easily, so more of the rows must be.
    const auto finds = [&](Groups::Kind kind, const std::vector<int>& columns, std::size_t fewest) {
      const auto is_apart = [&](int index) { return is_unique(table_->columns[index]); };
      return !columns.empty() && std::ranges::none_of(columns, is_apart) &&
             try_copies(ComparedRows(*table_, columns), {kind, columns},
                        std::max(fewest, fewest_copies));
    };
    if (finds(Groups::Kind::identical, all, 0)) return;
    if (unreferenced != all && finds(Groups::Kind::alike, unreferenced, rows / 50)) return;
    if (steady != all && steady != unreferenced) finds(Groups::Kind::alike, steady, rows / 2);
  }

  /// Rows that lie in tight clusters of measurements, within which the target stays.
  void by_nearness() {
    constexpr std::size_t most_columns = 64;
    std::vector<int> columns = columns_where([](const Column& column, Usage usage) {
      return column.type == ColumnType::number && usage.is_used() && column.distinct >= few_rows;
    });
    if (columns.size() < 2) return;
    columns.resize(std::min(columns.size(), most_columns));
    const NearRows rows(*table_, columns);
    const std::optional<double> distance = rows.tight_distance(*sample_);
    if (!distance) return;
    Groups groups{Groups::Kind::near, columns, 0, *distance, rows.groups(*distance)};
    const Association found = sample_->with_target({.codes = groups.codes}, sample_->rows());
    if (found.is_clear() && found.share > 0.7 && found.groups >= 2 * fewest_groups()) {
      offer(std::move(groups));
    }
  }

  const Problem::State* state_;
  const Table* table_;
  const RowSample* sample_;
  std::optional<Groups> best_;
  std::size_t bound_ = 0;
};

}  // namespace

std::optional<Groups> find_groups(const Problem::State& state, const RowSample& sample) {
  std::optional<Groups> bursts = burst_groups(state.data);
  if (!bursts) return GroupSearch(state, sample).run();
  return std::ranges::max(bursts->codes) < 0 ? std::nullopt : bursts;
}

}  // namespace netling
