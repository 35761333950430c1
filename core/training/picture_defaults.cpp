#include "training/picture_defaults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "training/layer_list.h"

// The numbers here were tuned on 250 to 60,000 pictures each of MNIST, Fashion-MNIST and CIFAR-10.
// docs/pictures.md lists them.
namespace netling {
namespace {

/// A convolutional network of stages, each of which halves the picture and doubles the filters.
struct StageSizes {
  int filters;  ///< Of the first.
  bool is_residual;
};

/// From the cheapest. The costliest that the work allows enough epochs is taken.
constexpr std::array<StageSizes, 4> picture_networks{
    {{8, false}, {16, false}, {16, true}, {32, true}}};

/// Multiply-adds of the forward pass. On MNIST, `standard` makes five epochs.
double picture_work(Effort effort, double rows) {
  constexpr std::array shares{0.24, 1.0, 5.0};
  return 3.6e11 * shares[static_cast<std::size_t>(effort)] * std::pow(rows / 50'000, 0.4);
}

void add_convolution(Json& layers, int filters, int stride = 1) {
  Json& layer = add_layer(layers, "conv2d");
  layer["filters"] = filters;
  layer["stride"] = stride;
  layer["padding"] = "same";
  layer["init"] = "heUniform";
}

void add_normalised_relu(Json& layers) { add_layer(layers, "batchNorm")["activation"] = "relu"; }

/// The mean over all places learns a thing once for everywhere. That gained three points or more on
/// large or few pictures, and lost two on 2,500 of CIFAR-10.
bool pools_globally(const Workload& workload) {
  const int side = std::min(workload.inputs.shape.height, workload.inputs.shape.width);
  return workload.pictures.vary_in_place && side >= (workload.train_rows < 1000 ? 32 : 64);
}

/// Pooling comes before normalising, where it joins the convolution and leaves a quarter of the
/// work.
Json picture_layers(const Workload& workload, StageSizes sizes, bool has_batches) {
  const Shape picture = workload.inputs.shape;
  Json layers;
  int side = std::min(picture.height, picture.width);
  for (int filters = sizes.filters; side >= 8; filters = std::min(2 * filters, 128)) {
    const int stride = side > 96 ? 2 : 1;
    add_convolution(layers, filters, stride);
    add_layer(layers, "maxPool2d")["size"] = 2;
    add_normalised_relu(layers);
    side = side / stride / 2;
    if (!sizes.is_residual || filters == sizes.filters) continue;
    Json block;
    for (int convolution = 0; convolution < 2; ++convolution) {
      add_convolution(block, filters);
      add_normalised_relu(block);
    }
    add_layer(layers, "residual")["layers"] = std::move(block);
  }
  if (pools_globally(workload)) {
    add_layer(layers, "globalAveragePool2d");
    return layers;
  }
  add_layer(layers, "flatten");
  add_dense(layers, std::min(12 * sizes.filters, 256), has_batches ? "linear" : "relu");
  if (has_batches) add_normalised_relu(layers);
  add_layer(layers, "dropout")["rate"] = 0.1;
  return layers;
}

}  // namespace

void choose_augmentation(Recipe& recipe, const Workload& workload) {
  const PictureTraits& traits = workload.pictures;
  const int side = std::min(workload.inputs.shape.height, workload.inputs.shape.width);
  Json& changes = recipe.network["augmentation"] = false;
  if (!traits.are_smooth || side < 16) return;
  // A short run has no time to learn its pictures by heart, and only loses by large changes.
  const bool is_long = recipe.epochs >= 12;
  const ops::Augmentation& most = traits.harmless;
  const bool is_strong = traits.are_drawings || is_long;
  changes = Json::object();
  changes["shift"] = is_strong ? most.shift : std::min(most.shift, 0.03);
  changes["crop"] = is_strong ? most.crop : 0;
  changes["turn"] = traits.are_drawings ? most.turn : is_long ? most.turn / 2 : 0;
  changes["flip"] = most.flip;
}

Recipe picture_recipe(const StatedRecipe& given, const Workload& workload,
                      const Registry& registry) {
  const StatedSettings& stated = given.stated;
  const double rows = workload.train_rows;
  const Effort effort = given.recipe.effort.value_or(Effort::standard);
  const double work = picture_work(effort, rows);
  const double fewest_epochs = std::clamp(700 / std::sqrt(rows), 2.0, 40.0);
  const bool has_batches = rows > 1 && (!stated.batch_size || given.recipe.batch_size > 1);

  Recipe recipe;
  double cost = 0;
  for (const StageSizes sizes : picture_networks) {
    Recipe larger = given.recipe;
    set_layers(larger, picture_layers(workload, sizes, has_batches), workload);
    const double larger_cost = resolve_network(larger, workload, registry);
    if (cost > 0 && work < (sizes.is_residual ? 2 : 1) * fewest_epochs * rows * larger_cost) break;
    recipe = std::move(larger);
    cost = larger_cost;
  }
  recipe.effort = effort;

  // It has the room to learn its rows by heart, and is then far too sure.
  choose_training(recipe, stated, workload, cost, {.calibrates = !stated.optimizer});
  if (!stated.epochs) {
    recipe.epochs = std::round(std::clamp(work / (rows * cost), 3.0, 100.0));
  }
  // Half as many updates save a tenth of the time, where there are still many.
  if (!stated.batch_size && rows >= 20'000) recipe.batch_size = 128;
  if (!stated.optimizer) {
    recipe.optimizer.type = "adamw";
    recipe.optimizer.learning_rate = recipe.batch_size >= 128 ? 0.006 : 0.004;
    recipe.optimizer.weight_decay = 0.1;
    recipe.optimizer.beta2 = 0.99;
    if (!stated.schedule) {
      recipe.schedule = {.type = ScheduleType::linear,
                         .floor = 0,
                         .warmup = rounded(0.1 * recipe.epochs),
                         .hold = 0.3};
    }
  }
  recipe.network.emplace("augmentation", true);
  return recipe;
}

}  // namespace netling
