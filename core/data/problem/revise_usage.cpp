#include "data/problem/revise_usage.h"

#include <algorithm>
#include <cmath>

#include "data/categories.h"
#include "data/problem/names.h"

namespace netling {
namespace {

/// Whether most rows that are still to come will have a value that training has seen twice. A
/// ticket that three people share says much about them, and nothing about anyone else.
bool values_recur(const Problem::State& state, const Column& column) {
  const Distinct values = categories_of(column, state.match_case);
  const std::vector<std::uint32_t> counts = counts_in(values, state.split.train);
  // Without validation rows to show it, each training row stands for a new one.
  const bool by_training = state.split.validation.empty();
  const std::vector<Row>& rows = by_training ? state.split.train : state.split.validation;
  const std::size_t known = std::ranges::count_if(rows, [&](Row row) {
    return values.codes[row] >= 0 && counts[values.codes[row]] >= (by_training ? 3 : 2);
  });
  return 5 * known >= 2 * rows.size();
}

/// Whether whole numbers name things, as postal codes do.
bool are_codes(const Problem::State& state, const Column& column, const RowSample& train) {
  // A network can learn a few values in any order.
  constexpr std::size_t fewest_codes = 8;
  if (column.type != ColumnType::number || column.distinct < fewest_codes ||
      4 * column.distinct > state.table().rows || !column.convention.unit.empty() ||
      names_a_measure(column.name) || !is_whole(column)) {
    return false;
  }
  if (names_a_code(column.name)) return values_recur(state, column);
  const std::span<const Row> rows = train.rows_for(column.distinct);
  // An amount that is mostly 0 is a quantity, whatever its other values do.
  std::vector<double> numbers = present_numbers(column.numbers, rows);
  if (numbers.empty() ||
      2 * std::ranges::count(numbers, median_of(numbers)) > std::ssize(numbers)) {
    return false;
  }
  const Variable key = Variable::of(column);
  const Association each = train.with_target(key, rows);
  if (!each.is_unordered()) return false;
  // A quantity may have a sharp step, but then its low, middle and high values still differ.
  const Association thirds = train.with_target(key, rows, rows.size() / 3);
  return thirds.groups > 1 && thirds.share < 0.3 * each.share && values_recur(state, column);
}

}  // namespace

Usage revised_usage(const Problem::State& state, int index, const RowSample& train) {
  using enum Usage::Kind;
  const Column& column = state.table().columns[index];
  const Usage usage = state.usages[index];
  if (state.target.rows.size() < few_rows || index == state.time) return usage;
  if (usage.kind == used) return {are_codes(state, column, train) ? codes : used};
  if (usage.kind == constant && case_matters(column, train)) return {used};
  if (!usage.is_doubtful) return usage;

  const Variable key = Variable::of(column);
  const Association found = train.with_target(key, column.distinct);
  const bool may_measure = column.is_numeric() && !names_an_id(column.name);
  if (found.is_clear() && (!may_measure || found.is_unordered()) && values_recur(state, column)) {
    return {codes};
  }
  return may_measure && train.target_follows(key, train.rows_for(0)) ? Usage{used} : usage;
}

}  // namespace netling
