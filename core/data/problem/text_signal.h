#pragma once

#include "data/problem/association.h"

namespace netling {

/// Whether the terms of a column's cells tell the target better than chance. The rows are taken in
/// turn, and each is guessed from the terms of those before it, so no guess has seen its answer.
bool words_tell_target(const Column& column, const RowSample& train);

}  // namespace netling
