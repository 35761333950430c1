#pragma once

#include "data/encoder.h"
#include "data/table.h"

namespace netling {

/// Words are classes, and so are a few whole numbers that repeat, and more that are codes.
Task infer_task(const Table& table, int index, Notes& notes);

/// Refuses a target that would be numbers but for its mix of units.
void check_one_unit(const Column& column);

}  // namespace netling
