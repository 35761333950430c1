#pragma once

// What the layers of sequences have in common.

#include "compute/cells.h"
#include "layers/builder.h"

namespace netling {

/// Refuses unless the current value is a sequence.
void require_sequence(const Builder& builder, const Settings& settings);
/// Refuses any layer but an embedding while the current value is indices.
void require_numbers(const Builder& builder, const Settings& settings);
/// Refuses a layer, whose nodes begin at `first`, that would see the step which it is to predict.
void require_causal(const Builder& builder, const Settings& settings, Value first);

/// Makes a sequence one list for the last layer, unless the network answers at each step. It takes
/// the last step if only that has seen all the others, and otherwise the mean.
void pool_for_answer(Builder& builder);

/// Appends an `rnn`, `gru` or `lstm` layer.
void build_recurrent(Builder& builder, const Settings& settings, const Cell& cell);

inline constexpr const char* recurrent_settings = R"({
  "units": {"type": "integer", "minimum": 1, "maximum": 100000, "examples": [32],
    "description": "The size of its hidden state, which it gives at each step."}})";

}  // namespace netling
