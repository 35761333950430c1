#pragma once

#include <string>
#include <vector>

#include "data/problem.h"
#include "data/problem/association.h"
#include "data/problem/column_plan.h"
#include "data/problem/splitter.h"
#include "data/problem/target.h"

namespace netling {

struct Problem::State {
  explicit State(Dataset dataset) : data(std::move(dataset)), finder(table()) {}

  [[nodiscard]] const Table& table() const { return data.table(); }
  [[nodiscard]] bool is_target(int column) const;
  /// What the recipe says of a column. It may say neither.
  [[nodiscard]] bool is_ignored(int column) const;
  [[nodiscard]] bool is_stated_input(int column) const;

  Dataset data;
  ColumnFinder finder;
  Json settings;
  Notes notes;
  bool match_case = false;
  /// `embedColumns` is off, as it is beside stated layers. Nothing is then embedded unasked.
  bool has_fixed_network = false;
  bool may_embed_numbers = false;
  /// The layers need a sequence, or a column is to be read by its characters.
  bool reads_sequences = false;
  Target target;

  /// For each of the table's columns: its entry in the recipe as an object (or null), what it looks
  /// like, and why it is no input (or null).
  std::vector<Json> entries;
  std::vector<Usage> usages;
  std::vector<const char*> reasons;

  Splitter splitter;
  double validation = 0;
  int group = -1;  ///< The columns that govern the split, where one does.
  int time = -1;
  Split split;

  Shape array_shape;  ///< What a network reads of images and encoded rows.

  std::vector<ColumnPlan> plans;  ///< In the table's order.
  std::vector<Derived> derived;   ///< Its indexes are into `plans`.

  /// For the language task, whose rows these are. Of the above it has the settings, notes and
  /// split.
  std::shared_ptr<const Windows> windows;
};

// The steps of preparing, in order. Each reads its keys of the checked recipe and writes them to
// state.settings with their defaults.
void sample_rows(Problem::State& state, const Json& recipe);
void choose_split(Problem::State& state, const Json& recipe);
void choose_picture_size(Problem::State& state, const Json& recipe, bool has_base);
void choose_inputs(Problem::State& state, const Json& recipe, const RowSample& train);
void choose_target_range(Problem::State& state, const Json& recipe, const RowSample& train);

/// Notes the inputs from which the training rows' target can be told almost exactly.
void note_leaks(Problem::State& state, const RowSample& train);

}  // namespace netling
