#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// Looks up `width` numbers for each of a list of indices, and gives them one after another. Its
/// parameter is [choices, width], which is also the shape of a linear operation's weights back from
/// `width` numbers to the choices, so the two can share it.
Operation::Shared embedding(Layout indices, int width);

}  // namespace netling::ops
