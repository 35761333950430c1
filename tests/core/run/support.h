#pragma once

#include <doctest/doctest.h>

#include <fstream>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "common/error.h"
#include "common/random.h"
#include "training/run.h"

namespace netling::run_tests {

inline Json operator""_recipe(const char* text, std::size_t /*size*/) { return Json::parse(text); }

/// `recipe` with `changes` laid over it.
inline Json with(Json recipe, const Json& changes) {
  recipe.update(changes);
  return recipe;
}

inline std::string read_test_file(const std::string& name) {
  std::ifstream file(NETLING_TESTS_DIR "/" + name, std::ios::binary);
  REQUIRE(file.good());
  return {std::istreambuf_iterator<char>(file), {}};
}

/// A made-up table. Its targets `side` (two classes), `rare` (about 5% "yes"), `band` (three
/// classes) and `amount` follow mostly from `a`, less from `b` and `colour`, and not from `noise`.
inline std::string made_up_csv(int rows, int seed = 1) {
  Random random(seed);
  std::string csv = "a,b,noise,colour,side,rare,band,amount\n";
  for (int row = 0; row < rows; ++row) {
    const float a = random.uniform(-2, 2);
    const float b = random.uniform(-2, 2);
    const float noise = random.uniform();
    const bool red = random.below(2) == 0;
    const float signal = a + 0.4F * b + (red ? 0.3F : -0.3F) + random.uniform(-0.5F, 0.5F);
    const char* band = signal < -0.7 ? "low" : "middle";
    csv += join({a, ",", 100 * b, ",", noise, red ? ",red," : ",blue,", signal > 0 ? "yes," : "no,",
                 signal > 2.1 ? "yes," : "no,", signal > 0.7 ? "high" : band, ",",
                 5000 + 1000 * signal, "\n"});
  }
  return csv;
}

inline Dataset made_up_table(int rows = 200, int seed = 1) {
  return read_table(made_up_csv(rows, seed));
}

/// A short run of a small network for one target of the made-up table.
inline Json small_recipe(const std::string& target) {
  Json recipe = R"({"layers": [{"type": "dense", "units": 6, "activation": "tanh"},
      {"type": "dense", "units": 1, "activation": "sigmoid"}],
    "optimizer": {"type": "adam", "learningRate": 0.03}, "batchSize": 16, "epochs": 12})"_recipe;
  recipe["target"] = target;
  for (const char* other : {"side", "rare", "band", "amount"}) {
    if (other != target) recipe["columns"][other] = "ignore";
  }
  if (target == "band") recipe["layers"][1].update({{"units", 3}, {"activation", "softmax"}});
  if (target == "amount") recipe["layers"][1]["activation"] = "linear";
  return recipe;
}

inline Run finished_run(const Dataset& data, const Json& recipe, const RunOptions& options = {}) {
  Run run(data, recipe, options);
  run.advance();
  return run;
}

inline std::vector<float> weights_of(Model& model) {
  std::vector<float> weights;
  for (const Tensor& tensor : model.tensors()) {
    weights.insert(weights.end(), tensor.values.begin(), tensor.values.end());
  }
  return weights;
}

inline std::vector<float> weights_of(Run& run) { return weights_of(run.current()); }

/// The code and message that `action` is refused with, as "code: message", or "accepted".
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return join({error.code(), ": ", error.what()});
  }
  return "accepted";
}

inline bool has_note(const Json& report, const char* words) {
  return report["notes"].dump().find(words) != std::string::npos;
}

}  // namespace netling::run_tests
