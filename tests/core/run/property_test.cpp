#include "model/recipe.h"
#include "run/support.h"

namespace netling::run_tests {
namespace {

/// Draws valid recipes. The names come from the schema, so a new one is covered by itself.
class RecipeDrawer {
 public:
  explicit RecipeDrawer(int seed) : random_(seed) {}

  /// `classes` is 0 for regression.
  Json draw(bool images, int classes, int targets) {
    const Json& schema = recipe_schema()["properties"];
    Json recipe{{"seed", random_.below(1000)}, {"epochs", 1 + random_.below(3)}};
    recipe["optimizer"] = {{"type", type_from(schema["optimizer"])}, {"learningRate", 0.003}};
    recipe["schedule"] = {{"type", type_from(schema["schedule"])}, {"warmup", one_of({0, 0.5})}};
    recipe["batchSize"] = one_of({2, 7, 32, 1000, "all"});
    for (const char* key : {"l1", "l2", "clipNorm"}) recipe[key] = one_of({0, 0.01});
    recipe["earlyStopping"] = one_of({true, false});
    if (classes > 0) recipe["classWeights"] = one_of({"none", "balanced"});

    const bool mutates = recipe["optimizer"]["type"] == "mutation";
    Json& layers = recipe["layers"] = Json::array();
    if (images && !mutates) {
      layers.push_back({{"type", "conv2d"},
                        {"filters", 1 + random_.below(5)},
                        {"stride", one_of({1, 2})},
                        {"padding", one_of({0, 1})},
                        {"activation", activation(mutates)}});
      layers.push_back({{"type", one_of({"maxPool2d", "averagePool2d", "batchNorm", "flatten"})}});
    }
    for (std::uint32_t left = random_.below(3); left > 0; --left) {
      layers.push_back({{"type", "dense"},
                        {"units", 1 + random_.below(20)},
                        {"activation", activation(mutates)},
                        {"combine", one_of({"weightedSum", "weightedSum", "squaredDistance"})}});
      if (!mutates && random_.below(2) == 0)
        layers.push_back({{"type", one_of({"dropout", "batchNorm"})}});
    }
    const Json last = classes > 0 ? one_of({"sigmoid", "softmax", "tanh"}) : Json("linear");
    const int units = classes == 0 ? targets : classes == 2 && last != "softmax" ? 1 : classes;
    layers.push_back({{"type", "dense"}, {"units", units}, {"activation", last}});
    if (random_.below(2) == 0) recipe["loss"] = one_of({"squaredError", "absoluteError", "huber"});
    return recipe;
  }

 private:
  Json one_of(const Json::array_t& choices) { return choices[random_.below(choices.size())]; }

  Json type_from(const Json& schema) {
    return one_of(schema["oneOf"])["properties"]["type"]["const"];
  }

  Json activation(bool mutates) {
    const std::vector<std::string> names = Registry().activation_names();
    const std::string& name = names[random_.below(names.size())];
    return name == "softmax" || (name == "step" && !mutates) ? "relu" : name;
  }

  Random random_;
};

Dataset made_up_images() {
  Random random(1);
  std::vector<std::uint8_t> pixels(40 * 7 * 6 * 3);
  for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(random.below(256));
  std::vector<std::string> labels(40);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = join({"class ", i % 4});
  return from_pictures(pixels, std::vector{7, 6, 3}, labels);
}

TEST_CASE("any valid recipe trains, saves and loads to the same predictions, and resumes") {
  const Dataset table = made_up_table(50);
  const Dataset images = made_up_images();
  const std::vector<std::pair<Json, int>> targets{
      {"side", 2}, {"band", 3}, {"amount", 0}, {Json::array({"amount", "noise"}), 0}, {Json(), 4}};
  for (int seed = 0; seed < 40; ++seed) {
    const auto& [target, classes] = targets[seed % targets.size()];
    const Dataset& data = target.is_null() ? images : table;
    Json recipe =
        RecipeDrawer(seed).draw(target.is_null(), classes, static_cast<int>(target.size()));
    if (!target.is_null()) recipe["target"] = target;
    CAPTURE(recipe);

    Run run(data, recipe);
    run.advance(2);
    Run resumed = Run::resume(data, run.checkpoint());
    run.advance();
    resumed.advance();
    CHECK(run.progress()["state"] == "done");
    CHECK(weights_of(resumed) == weights_of(run));

    const Predictions before = run.current().predict(data);
    const std::string bytes = run.model().save();
    Model loaded = Model::load(bytes);
    const Predictions after = loaded.predict(data);
    CHECK(after.count == data.rows());
    CHECK(after.classes == before.classes);
    CHECK(after.probabilities == before.probabilities);
    CHECK(after.values == before.values);
    const bool saves_the_same = loaded.save() == bytes;
    CHECK(saves_the_same);
  }
}

}  // namespace
}  // namespace netling::run_tests
