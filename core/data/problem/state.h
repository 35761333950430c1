#pragma once

#include <string>
#include <vector>

#include "data/problem.h"
#include "data/problem/column_plan.h"
#include "data/problem/splitter.h"
#include "data/problem/target.h"

namespace netling {

struct Problem::State {
  explicit State(Dataset dataset) : data(std::move(dataset)) {}

  [[nodiscard]] const Table& table() const { return data.table(); }

  Dataset data;
  Json settings;
  Notes notes;
  bool match_case = false;
  Target target;

  /// For each of the table's columns: what it looks like, and why it is no input (or null).
  std::vector<Usage> usages;
  std::vector<const char*> reasons;

  Splitter splitter;
  double validation = 0;
  Split split;

  std::vector<ColumnPlan> plans;  ///< In the table's order.
  std::vector<Derived> derived;   ///< Its indexes are into `plans`.
};

// The steps of preparing, in order. Each reads its keys of the checked recipe and writes them to
// state.settings with their defaults.
void choose_split(Problem::State& state, const Json& recipe);
void choose_inputs(Problem::State& state, const Json& recipe);

/// Notes the inputs from which alone the training rows' target can be told almost exactly.
void note_leaks(Problem::State& state);

/// Notes a table in the order of its dates whose rows are held out at random all the same.
void note_time_order(Problem::State& state);

}  // namespace netling
