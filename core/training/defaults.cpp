#include "training/defaults.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "model/recipe.h"
#include "network/network.h"
#include "training/sampling.h"

// The numbers here were tuned by five-fold scores on 41 tables of 57 to 10,000 rows, against
// scikit-learn's linear models and MLP, and on MNIST and Fashion-MNIST. docs/recipe.md lists them.
namespace netling {
namespace {

/// One kind of network for a table.
struct Temperament {
  int depth;
  double width;  ///< As a multiple of the width that suits the number of rows.
  bool saturates;
  double dropout;
  double l1;  ///< Over the root of the training rows, as the noise in a gradient falls.
  double l2;  ///< Over the training rows, so that it weighs as a fixed prior does.
  double epochs;
  double handicap;
  double rate = 0.01;
};

constexpr Temperament moderate{2, 1, false, 0.2, 0, 2, 60, 1};
/// For noisy targets with few useful inputs.
constexpr Temperament stiff{1, 0.5, true, 0, 0.11, 3, 60, 1};
/// For clean targets with fine structure.
constexpr Temperament supple{2, 1.5, false, 0.1, 0, 0.3, 100, 1.02};
/// For targets where a hidden layer finds only noise.
constexpr Temperament straight{0, 0, false, 0, 0, 2, 60, 1.02};
/// In place of those two for forecasts. Dropout and penalties flatten a trend, and what they take
/// off its slope grows with the distance from the training rows.
constexpr Temperament bending{1, 2, false, 0, 0, 0.1, 150, 1};
constexpr Temperament trending{0, 0, false, 0, 0, 0.02, 200, 0.9, 0.05};

/// Under this many training rows nothing can be compared, and the rows are to be fitted.
constexpr double fewest_compared_rows = 30;
/// From this many, validation rows are numerous enough to choose an epoch by, and wider layers
/// and a smooth activation pay.
constexpr double many_rows = 2000;

Json& add_layer(Json& layers, const char* type) {
  Json& layer = layers.emplace_back();
  layer["type"] = type;
  return layer;
}

void add_dense(Json& layers, int units, const char* activation, double dropout = 0) {
  Json& layer = add_layer(layers, "dense");
  layer["units"] = units;
  layer["activation"] = activation;
  if (dropout > 0) add_layer(layers, "dropout")["rate"] = dropout;
}

/// The output layer that the task needs and a stated loss can take.
void add_output(Json& layers, const Json& loss, const Workload& workload) {
  const bool separate = loss == "binaryCrossEntropy";
  if (loss == "crossEntropy" || (workload.classes > 2 && !separate)) {
    add_dense(layers, std::max(workload.classes, workload.targets), "softmax");
  } else {
    add_dense(layers, workload.classes > 2 ? workload.classes : workload.targets,
              workload.classes > 0 || separate ? "sigmoid" : "linear");
  }
}

/// Convolves and pools until the image is under 8 pixels across.
void add_image_layers(Json& layers, const Workload& workload) {
  int side = std::min(workload.input.height, workload.input.width);
  for (int filters = 16; side >= 8; filters = std::min(2 * filters, 64)) {
    const int stride = side > 96 ? 2 : 1;
    Json& layer = add_layer(layers, "conv2d");
    layer["filters"] = filters;
    layer["kernel"] = 3;
    layer["stride"] = stride;
    layer["activation"] = "relu";
    layer["init"] = "heUniform";
    add_layer(layers, "maxPool2d")["size"] = 2;
    side = ((side - 3) / stride + 1) / 2;
  }
  add_layer(layers, "flatten");
  add_dense(layers, 96, "relu", 0.2);
}

/// Rounds to two digits, so that a recipe reads well.
double rounded(double value) {
  if (value == 0) return 0;
  const double scale = std::pow(10, 1 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

void fill(Json& recipe, const char* key, Json value) {
  if (!recipe.contains(key)) recipe[key] = std::move(value);
}

bool wants_mutation(const Json& recipe) {
  return recipe.contains("optimizer") && recipe["optimizer"].value("type", Json()) == "mutation";
}

void fill_network(Json& recipe, const Workload& workload, const Temperament& temperament) {
  const double rows = workload.train_rows;
  Json layers;
  if (wants_mutation(recipe)) {
    add_dense(layers, 8, "tanh");  // it changes one weight a step, so there must be few
  } else if (workload.input.is_image) {
    add_image_layers(layers, workload);
  } else {
    const double width = (rows < many_rows ? 32 : rows < 20'000 ? 64 : 128) * temperament.width;
    const bool tiny = rows < fewest_compared_rows;
    const char* activation = temperament.saturates ? "tanh" : rows < many_rows ? "relu" : "gelu";
    for (int layer = 0; layer < temperament.depth; ++layer) {
      add_dense(layers, std::max(static_cast<int>(width), std::min(workload.classes, 256)),
                activation, tiny ? 0 : temperament.dropout);
    }
    fill(recipe, "l1", rounded(temperament.l1 / std::sqrt(rows)));
    fill(recipe, "l2", tiny ? 0.001 : rounded(temperament.l2 / rows));
  }
  add_output(layers, recipe.value("loss", Json()), workload);
  recipe["layers"] = std::move(layers);
}

/// `cost` is the network's row_cost(). With `regularised`, the network is one of ours, which can
/// train to the end of its schedule without overfitting.
void fill_training(Json& recipe, const Workload& workload, double cost,
                   const Temperament& temperament, bool regularised) {
  const double rows = workload.train_rows;
  const bool images = workload.input.is_image;
  if (wants_mutation(recipe)) {
    fill(recipe, "batchSize", "all");
    fill(recipe, "earlyStopping", false);
    if (!recipe.contains("epochs")) {
      recipe["epochs"] = rounded(std::clamp(2e10 / (rows * cost), 100.0, 5000.0));
    }
    return;
  }

  // About 24 steps an epoch, in batches that the kernels run at full speed.
  const double most_rows = images ? 64 : rows < 50'000 ? 128 : 256;
  const auto batch = std::bit_floor(static_cast<unsigned>(std::clamp(rows / 17, 16.0, most_rows)));
  fill(recipe, "batchSize", batch);

  const bool own_optimizer = !recipe.contains("optimizer");
  if (own_optimizer) {
    recipe["optimizer"]["learningRate"] = images || cost > 30'000 ? 0.003 : temperament.rate;
    if (!recipe.contains("schedule")) recipe["schedule"]["type"] = "cosine";
  }

  // A network for images has the room to learn its rows by heart, and is then far too sure.
  const bool safe = regularised && own_optimizer && !images;
  fill(recipe, "earlyStopping",
       !recipe.contains("epochs") && workload.has_validation && (!safe || rows >= many_rows));
  if (regularised && own_optimizer && !recipe.contains("epochs") && workload.classes > 0) {
    fill(recipe, "temperature", "auto");
  }
  if (recipe["earlyStopping"] == true) recipe["earlyStopping"] = Json::object();

  // The work allowed, in multiply-adds of the forward pass, takes about a second for a table of
  // 10,000 rows and 20 seconds for images, on one browser thread.
  const double work = images ? 1.7e11 : 5e9 * std::sqrt(std::max(rows / 6500, 1.0));
  const double wanted = rows < fewest_compared_rows ? 1000
                        : safe || images            ? temperament.epochs
                                                    : 300;
  fill(recipe, "epochs", std::round(std::clamp(work / (rows * cost), 5.0, wanted)));
}

Json complete_recipe(Json recipe, const Workload& workload, const Registry& registry,
                     const Temperament& temperament) {
  const bool own_layers = !recipe.contains("layers");
  if (own_layers) fill_network(recipe, workload, temperament);
  Json checked = check_recipe(recipe);
  fill(checked, "loss", default_loss(checked["layers"].back()));
  recipe["loss"] = checked["loss"];
  fill_training(recipe, workload, row_cost(plan_network(workload.input, checked, registry)),
                temperament, own_layers);
  return check_recipe(recipe);
}

}  // namespace

std::vector<Candidate> default_recipes(const Json& stated, const Workload& workload,
                                       const Registry& registry) {
  const Json recipe = stated.is_null() ? Json::object() : stated;
  const bool open = !recipe.contains("layers") && !recipe.contains("optimizer") &&
                    !workload.input.is_image && workload.train_rows >= fewest_compared_rows;
  std::vector<Candidate> candidates;
  std::array kinds{moderate, stiff, supple, straight};
  if (workload.is_forecast && !recipe.contains("layers")) {
    kinds = {moderate, stiff, bending, trending};
    if (workload.train_rows < fewest_compared_rows) kinds[0] = trending;
  }
  for (const Temperament& temperament : kinds) {
    candidates.push_back(
        {complete_recipe(recipe, workload, registry, temperament), temperament.handicap});
    if (!open) break;
  }
  return candidates;
}

}  // namespace netling
