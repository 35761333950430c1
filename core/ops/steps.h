#pragma once

#include <cstdint>

#include "graph/operation.h"

namespace netling::ops {

// Operations that make a sequence one list.

enum class TimePool : std::uint8_t { mean, max, last, first };

/// Takes each feature's mean or largest number over a sequence's own steps, or one of those steps.
Operation::Shared time_pool(Layout sequence, TimePool take);

/// Lists the steps one after another, and then zeros for those that the sequence lacks.
Operation::Shared flatten_steps(Layout sequence);

}  // namespace netling::ops
