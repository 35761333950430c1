#pragma once

#include "data/problem/state.h"

namespace netling {

/// What a column is, once the training rows' target has had its say. One that looks like an id or
/// free text may be a measure or a category after all, and whole numbers may be codes.
Usage revised_usage(const Problem::State& state, int index, const RowSample& train);

}  // namespace netling
