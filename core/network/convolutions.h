#pragma once

#include <vector>

#include "network/network.h"

namespace netling {

/// The working of each conv2d layer on one row. Its tensors are named after it: `layers.0.input`,
/// with the padding, then `.sums`, with the biases, and `.outputs`. All are [channels, height,
/// width].
std::vector<Tensor> convolutions(Network& network, const Examples& examples, Row row);

}  // namespace netling
