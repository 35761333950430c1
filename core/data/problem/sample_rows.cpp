#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "common/random.h"
#include "data/distinct.h"
#include "data/json_fields.h"
#include "data/problem/state.h"
#include "data/wording.h"

namespace netling {
namespace {

/// For each of the table's rows: its class, or the tenth of the range of ranks that its target is
/// in. Without a target all are alike.
std::vector<std::int32_t> strata_of(const Table& table, const Target& target) {
  if (!target.classes.empty()) return target.classes;
  std::vector<std::int32_t> strata(table.rows);
  if (target.task != Task::regression) return strata;
  std::vector<double> values;
  values.reserve(target.rows.size());
  for (const Row row : target.rows) values.push_back(table.columns[target.columns[0]].numbers[row]);
  std::uint64_t rank = 0;
  for (const Row at : rising_order(values)) {
    strata[target.rows[at]] = static_cast<std::int32_t>(10 * rank++ / values.size());
  }
  return strata;
}

/// All of `rows`, in an order that begins with a stratified sample of any size.
std::vector<Row> in_sampling_order(std::vector<Row> rows, std::span<const std::int32_t> strata,
                                   Random random) {
  random.shuffle(std::span(rows));
  std::vector<double> sizes(std::ranges::max(strata) + 1);
  for (const Row row : rows) ++sizes[strata[row]];
  // The k-th of a stratum's n rows comes (k + ½) / n of the way along. Each stratum's first row
  // comes before all of those, so that a rare class is not lost.
  std::vector<double> seen(sizes.size());
  std::vector<double> places;
  places.reserve(rows.size());
  for (const Row row : rows) {
    const double earlier = seen[strata[row]]++;
    places.push_back((earlier + 0.5) / sizes[strata[row]] - (earlier == 0 ? 1 : 0));
  }
  std::vector<Row> order = rising_order(places);
  for (Row& at : order) at = rows[at];
  return order;
}

}  // namespace

void sample_rows(Problem::State& state, const Json& recipe) {
  Target& target = state.target;
  const double size = number_at(recipe, "size");
  put_number(state.settings, "size", size);
  const std::size_t all = target.rows.size();
  if (size >= static_cast<double>(all)) return;

  const Json* seed = field(*field(recipe, "split"), "seed");
  const Random random(seed != nullptr ? seed->get<std::uint64_t>() : state.splitter.seed,
                      Stream::split, 2);
  target.rows = in_sampling_order(target.rows, strata_of(state.table(), target), random);
  target.rows.resize(static_cast<std::size_t>(size));
  std::ranges::sort(target.rows);
  if (target.task == Task::classification) {
    std::ranges::fill(target.counts, 0);
    for (const Row row : target.rows) ++target.counts[target.classes[row]];
  }
  add_note(state.notes,
           {"Took a sample of ", counted(target.rows.size(), "row"), " from ", all, " (size)."});
}

}  // namespace netling
