#pragma once

#include <vector>

#include "graph/operation.h"

namespace netling::ops {

struct AttentionOptions {
  int heads = 1;
  bool is_causal = false;   ///< Whether a step sees only itself and those before it.
  bool rotates = false;     ///< Whether queries and keys are turned by their positions,
  bool normalises = false;  ///< after each is divided by its root mean square.
};

/// Scaled dot-product attention, as compute/attention.h has it. Each step of the input holds the
/// queries, then the keys and then the values, each of them head after head. It has no parameters.
Operation::Shared attention(Layout input, AttentionOptions options);

int attention_heads(const Operation& attention);

/// The weights with which such an operation's last forward pass mixed the first sequence's values:
/// [heads][queries][keys].
std::vector<float> attention_weights(const Operation& attention, const Flow& flow);

}  // namespace netling::ops
