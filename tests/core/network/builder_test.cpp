#include <doctest/doctest.h>

#include <cctype>
#include <fstream>

#include "layers/builder.h"
#include "support/pytorch.h"
#include "support/rig.h"

namespace netling::testing {
namespace {

/// `batchNorm` has `batch_norm_test.cpp`.
std::string test_file_of(std::string_view name) {
  std::string file;
  for (const char letter : name) {
    if (std::isupper(letter) != 0) file += '_';
    file += static_cast<char>(std::tolower(letter));
  }
  return file + "_test.cpp";
}

/// A layer as the studio's menu adds it: only what it requires, at a usual value.
Json least_settings(const LayerType& type) {
  Json schema = Json::parse(type.schema);
  if (type.shared_settings != nullptr)
    schema["properties"].update(Json::parse(type.shared_settings));
  Json layer{{"type", type.name}};
  for (const std::string key : schema.value("required", Json::array())) {
    const Json& setting = schema.at("properties").at(key);
    layer[key] = setting.contains("enum")       ? setting["enum"][0]
                 : setting.contains("examples") ? setting["examples"][0]
                                                : setting.at("minimum");
  }
  return layer;
}

TEST_CASE("every layer has a case in PyTorch or a test file of its own") {
  std::string recipes;
  for (const char* topic : {"conv2d", "pool2d", "batch_norm", "steps", "recurrence", "attention"})
    recipes += reference_recipes(topic);
  for (const LayerType* type : layer_types()) {
    const std::string file = "/core/network/" + test_file_of(type->name);
    const bool in_pytorch = recipes.find(join({"\"", type->name, "\""})) != std::string::npos;
    CHECK_MESSAGE((in_pytorch || std::ifstream(NETLING_TESTS_DIR + file).good()), "tests", file);
  }
}

TEST_CASE("every layer matches finite differences, on each kind of input, first and further in") {
  // Five units or filters leave padding in each vector, and the data's own pixels have none.
  const Json dense{{"type", "dense"}, {"units", 5}, {"activation", "tanh"}};
  const Json conv{{"type", "conv2d"}, {"filters", 5}, {"kernel", 2}, {"activation", "tanh"}};
  const Json embedding{{"type", "embedding"}, {"units", 4}};
  const Json output{{"type", "dense"}, {"units", 2}};
  const std::vector<std::pair<Sample, Json>> inputs{
      {random_sample(Shape::flat(3), 6, 2), dense},
      {random_sample(Shape::image(6, 5, 3), 6, 2), conv},
      {random_sample(Shape::sequence(3, 4), 6, 2), dense},
      {random_text(3, 5, 6, 2), embedding}};
  for (const LayerType* type : layer_types()) {
    const Json layer = least_settings(*type);
    int checked = 0;
    for (const auto& [sample, before] : inputs) {
      for (const Json& layers : {Json{layer, output}, Json{before, layer, output}}) {
        const std::string recipe = Json{{"layers", layers}, {"batchSize", 6}}.dump();
        INFO(recipe);
        if (refusal_of(recipe.c_str(), sample).starts_with("bad-recipe: layers[")) continue;
        Rig rig(recipe.c_str(), sample);
        check_finite_differences(rig);
        ++checked;
      }
    }
    CHECK_MESSAGE(checked >= 1, std::string(type->name), " takes no input with its defaults");
  }
}

TEST_CASE("the plan gives each layer's shape and its number of parameters") {
  const std::vector<LayerPlan> plan =
      plan_network(Shape::image(28, 28, 1), resolved_recipe(Json::parse(R"({"layers": [
    {"type": "conv2d", "filters": 8, "kernel": 5}, {"type": "batchNorm"}, {"type": "maxPool2d"},
    {"type": "flatten"}, {"type": "dense", "units": 10}]})")));
  const std::vector<LayerPlan> expected{{Shape::image(24, 24, 8), 8 * 25 + 8},
                                        {Shape::image(24, 24, 8), 2 * 8},
                                        {Shape::image(12, 12, 8), 0},
                                        {Shape::flat(1152), 0},
                                        {Shape::flat(10), 11520 + 10}};
  CHECK(std::ranges::equal(plan, expected, {}, &LayerPlan::output, &LayerPlan::output));
  CHECK(std::ranges::equal(plan, expected, {}, &LayerPlan::parameters, &LayerPlan::parameters));
}

TEST_CASE("a last layer that cannot give an answer is refused") {
  CHECK(refusal_of(R"({"layers": [{"type": "dense", "units": 1}, {"type": "dropout"}]})") ==
        "bad-recipe: layers[1]: the last layer gives the answer, which dropout cannot do. Add a "
        "dense layer after it.");
}

}  // namespace
}  // namespace netling::testing
