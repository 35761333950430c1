#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// linear → activation → linear, for an activation that is 0 below 0. Its parameters are those of
/// the first linear operation and then those of the second, and `activation` must outlive it. It is
/// null for sizes at which it would gain nothing.
///
/// The hidden numbers exist only as lists of those that are not 0, which are a third of them or
/// fewer. Of the six products of a training step, five take only those.
Operation::Shared feed_forward(Layout input, int hidden, const Activation& activation, int units);

}  // namespace netling::ops
