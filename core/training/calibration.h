#pragma once

#include "common/json.h"
#include "metrics/outcomes.h"
#include "network/network.h"

// Temperature scaling: dividing the output layer's sums by a number above 1 makes a network less
// sure of every answer, and changes the likeliest class of none.
namespace netling {

/// Whether a recipe's network ends in a dense layer that turns sums into probabilities.
bool takes_temperature(const Json& recipe);

/// The temperature that gives held-out rows their least log loss, or 1 where the gain is too small
/// to tell from chance.
double best_temperature(const Outcomes& outcomes);

/// Divides the weights and biases of the recipe's last layer, so that the model file and the
/// exports need know nothing of it.
void apply_temperature(Network& network, const Json& recipe, double temperature);

}  // namespace netling
