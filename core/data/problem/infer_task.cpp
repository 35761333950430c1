#include "data/problem/infer_task.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "common/limits.h"
#include "data/problem/association.h"
#include "data/problem/names.h"
#include "data/problem/usage.h"
#include "data/reading/value_types.h"

namespace netling {
namespace {

/// Whether a target's whole numbers are codes: the inputs differ between them, but change no more
/// gently from one to the next than between any two, as they would along a quantity.
bool is_unordered(const Table& table, int index) {
  constexpr std::size_t most_inputs = 50;
  const Column& column = table.columns[index];
  Target target{.task = Task::regression, .columns = {index}};
  for (Row row = 0; row < table.rows; ++row) {
    if (!std::isnan(column.numbers[row])) target.rows.push_back(row);
  }
  const RowSample sample(table, target, target.rows);
  double shares = 0;
  double roughness = 0;
  for (std::size_t at = 0; at < std::min(table.columns.size(), most_inputs); ++at) {
    const Column& input = table.columns[at];
    // A few values, or words, would also fix a price that is looked up from them.
    if (&input == &column || !input.is_numeric() || input.distinct <= column.distinct / 2 ||
        !judge_usage(table, at).is_used()) {
      continue;
    }
    const Association found =
        associate(Variable::of(column), Variable::of(input), sample.rows_for(column.distinct));
    if (!found.is_clear() || found.share < 0.1) continue;
    if (found.roughness < 0.2) return false;
    shares += found.share;
    roughness += found.share * found.roughness;
  }
  return shares > 0.3 && roughness > 0.6 * shares;
}

/// Whether more than a few whole numbers are classes all the same, by their name or their order.
bool is_coded(const Table& table, int index) {
  const Column& column = table.columns[index];
  if (column.distinct > limits::categories || 4 * column.distinct > table.rows ||
      names_a_measure(column.name)) {
    return false;
  }
  const bool is_named = names_a_code(column.name) || names_an_id(column.name) ||
                        is_one_of(folded(column.name), "species breed variety type kind genre");
  return is_named || is_unordered(table, index);
}

}  // namespace

void check_one_unit(const Column& column) {
  const std::string units = mixed_units(column);
  if (units.empty()) return;
  refuse(code::bad_data, {"The target ", in_quotes(column.name), " mixes the units ", units, "."},
         {"Convert it to one."});
}

Task infer_task(const Table& table, int index, Notes& notes) {
  const Column& column = table.columns[index];
  const std::size_t present = table.rows - column.missing;
  if (!column.is_numeric()) {
    if (column.type == ColumnType::text && 2 * column.distinct > present) {
      check_one_unit(column);
      refuse(code::bad_data,
             {"The target ", in_quotes(column.name), " has ", column.distinct,
              " different texts in ", counted(present, "row"), ", so it looks like names or ids."},
             {"Choose another target, or set task to \"classification\"."}, {"target"});
    }
    return Task::classification;
  }
  if (table.answers == Table::Answers::class_numbers) return Task::classification;
  if (table.answers == Table::Answers::values || column.type == ColumnType::date ||
      !is_whole(column)) {
    return Task::regression;
  }
  if (column.distinct <= 2) return Task::classification;
  // Images come with classes, however many. An array of measurements may come with either.
  const bool of_images = table.answers == Table::Answers::labels && table.columns.size() == 1;
  if (of_images && column.distinct <= limits::categories) return Task::classification;
  const bool named = table.answers == Table::Answers::none &&
                     name_has(column.name, "class label category digit cluster");
  const std::size_t most_classes = named ? limits::categories : 10;
  if (2 * column.distinct > present ||
      (column.distinct > most_classes && !is_coded(table, index))) {
    return Task::regression;
  }
  if (!named) {
    add_note(notes, {"The target ", in_quotes(column.name), " has ", column.distinct,
                     " different whole numbers, which are taken as classes.",
                     " To predict it as a number, set task to \"regression\"."});
  }
  return Task::classification;
}

}  // namespace netling
