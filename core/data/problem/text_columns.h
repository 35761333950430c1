#pragma once

#include <span>

#include "data/problem/state.h"

// Which columns are read as text, and how. docs/text.md gives the rules.
namespace netling {

/// Whether a column has too many different cells to be only categories, or too few rows to tell.
inline bool may_be_text(const Column& column) {
  return column.type == ColumnType::text ||
         (column.type == ColumnType::category && column.distinct >= few_rows);
}

/// `words` if such a column holds sentences that the training rows' target goes with. Otherwise
/// `usage`, or a better reason for leaving it out.
Usage usage_as_text(const Problem::State& state, int index, Usage usage, const RowSample& train);

/// For a table that has no other input: takes up the columns of sentences that were left out.
void use_any_text(Problem::State& state);

/// The part of plan_column() for a text.
void plan_text(ColumnPlan& plan, const PlanContext& context, const Json& entry, Json& resolved);

/// Fits the vocabulary, and the scaling of the text's length, on `rows`.
void fit_text(Feature& feature, const Column& column, const ColumnPlan& plan,
              std::span<const Row> rows);

}  // namespace netling
