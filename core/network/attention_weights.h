#pragma once

#include <vector>

#include "network/network.h"

namespace netling {

/// How much each step of one row takes from each other step. There is a tensor for each attention,
/// named as its layer is: [heads, queries, keys], with the row's own length for the last two.
std::vector<Tensor> attention_weights(Network& network, const Examples& examples, Row row);

}  // namespace netling
