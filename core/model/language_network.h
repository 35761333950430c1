#pragma once

// What a model asks of a network that predicts each next character.

#include <span>

#include "data/encoder.h"
#include "metrics/outcomes.h"
#include "network/network.h"

namespace netling {

/// The loss and the right guesses on some windows of a text. It keeps no predictions, which would
/// take a number for each character of the alphabet at each step.
Outcomes text_outcomes(Network& network, const Encoded& encoded, std::span<const Row> rows);

/// The attention heads of all its layers.
int count_heads(const Graph& graph);

}  // namespace netling
