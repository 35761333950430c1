#pragma once

#include "common/json.h"
#include "training/defaults.h"

// Writing the `layers` of a default recipe.
namespace netling {

/// Appends a layer, and gives it to be filled in.
Json& add_layer(Json& layers, const char* type);

/// With `dropout` above 0, a layer of that follows it.
void add_dense(Json& layers, int units, const char* activation, double dropout = 0);

/// Makes `hidden` the recipe's layers, with the output layer that the task needs and a stated loss
/// can take.
void set_layers(Recipe& recipe, Json hidden, const Workload& workload);

/// Writes out the defaults of the recipe's layers and its loss, and gives their row_cost().
double resolve_network(Recipe& recipe, const Workload& workload, const Registry& registry);

/// To two digits, so that a recipe reads well.
double rounded(double value);

}  // namespace netling
