#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// Looks up `width` numbers for each of a list of indices, and gives them one after another. A
/// sequence has such a list at each step. Its
/// parameter is [choices, width], which is also the shape of a linear operation's weights back from
/// `width` numbers to the choices, so the two can share it.
Operation::Shared embedding(Layout indices, int width);

/// Adds a vector to each step of a sequence, by its position. Its parameter is [steps, features].
Operation::Shared positions(Layout layout);

}  // namespace netling::ops
