#pragma once

#include "compute/cells.h"
#include "graph/operation.h"

namespace netling::ops {

/// Runs a cell along each sequence, from a state of zeros, and gives the hidden state at each step.
/// Its input is the gates' sums over the layer's own input, which one linear operation finds for
/// all steps at once. Its parameters are the weights and the biases of the sums over the hidden
/// state.
Operation::Shared recurrence(Layout input_sums, const Cell& cell);

}  // namespace netling::ops
