#include "fuzz.h"
#include "recipes.h"
#include "training/run.h"

namespace netling::fuzz {
namespace {

/// A recipe that plans must train, save and load to the same predictions.
void use_recipe(const Dataset& data, const Json& recipe) {
  const Json planned = plan(data, recipe);
  (void)planned.dump();
  double size = 0;
  for (const Json& layer : planned["layers"]) {
    double outputs = 1;
    for (const Json& length : layer["shape"]) outputs *= length.get<double>();
    size += outputs + layer["parameters"].get<double>();
  }
  if (size > 5'000) return;  // valid, but too slow to learn anything from

  Run run(data, recipe);
  run.advance(4);
  run.refuse_if_diverged();
  Model model = run.model();
  const std::string scored = answers_of(model, data);
  try {
    Model loaded = Model::load(model.save());
    require(answers_of(loaded, data) == scored, "a loaded model predicts the same");
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace

/// An input that starts with a brace is a recipe's text, and any other a script of edits.
void try_input(std::string_view input) {
  if (input.starts_with('{')) {
    use_recipe(samples()[input.find("\"target\"") == std::string_view::npos ? 2 : 0].data,
               parse_recipe(input));
    return;
  }
  FuzzedDataProvider script(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  const Sample& sample = pick(script, samples());
  // The resolved recipe has every key, so edits to it reach the rarely used ones.
  Json recipe = script.ConsumeBool() ? plan(sample.data, sample.recipe)["recipe"] : sample.recipe;
  edit_json(script, recipe);
  use_recipe(sample.data, parse_recipe(recipe.dump()));
}

}  // namespace netling::fuzz
