#pragma once

#include "common/json.h"
#include "training/defaults.h"

// Writing the `layers` of a default recipe.
namespace netling {

/// With `dropout` above 0, a layer of that follows it.
void add_dense(Json& layers, int units, const char* activation, double dropout = 0);

/// Convolves and pools until the image is under 8 pixels across, and then adds a dense layer.
void add_image_layers(Json& layers, Shape image);

/// Makes `hidden` the recipe's layers, with the output layer that the task needs and a stated loss
/// can take.
void set_layers(Recipe& recipe, Json hidden, const Workload& workload);

/// Writes out the defaults of the recipe's layers and its loss, and gives their row_cost().
double resolve_network(Recipe& recipe, const Workload& workload, const Registry& registry);

/// To two digits, so that a recipe reads well.
double rounded(double value);

}  // namespace netling
