#pragma once

// A network and its trainer on examples in memory, without the data and the run around them.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "training/trainer.h"

namespace netling::testing {

/// Examples that own their numbers.
struct Sample {
  Shape shape;
  std::vector<float> inputs{};
  std::vector<std::int32_t> classes{};
  std::vector<float> targets{};
  std::vector<float> class_weights{};
  std::vector<std::int32_t> lengths{};
  int choices = 0;  ///< These two are as in Inputs.
  bool predicts_next = false;

  [[nodiscard]] Inputs described() const;
};

/// Normally distributed inputs and targets. The first sequence has all its steps, and the others
/// have any number.
Sample random_sample(Shape shape, int rows, int targets);

/// Such sequences of indices below `choices`.
Sample random_text(int steps, int choices, int rows, int targets);

/// Such rows for three targets, 50 unless told, in which only every `spacing`-th input is not zero.
Sample spaced_sample(Shape shape, std::size_t spacing, int rows = 50);

/// Writes out the defaults of a recipe's network and training settings. Rows stay in order, unless
/// it asks for `shuffle`.
Json resolved_recipe(const Json& recipe);

/// `softplus`, and `sineSum`, which is Σ weight × sin(input): functions as a user would add them.
const Registry& own_functions();

struct Rig {
  Rig(const Json& recipe, Sample given, Passes passes = {});
  Rig(const char* recipe, Sample sample) : Rig(Json::parse(recipe), std::move(sample)) {}
  /// For a graph that no recipe gives. `training` has the settings of the trainer.
  Rig(Graph graph, const Json& training, Sample given, Passes passes = {});

  /// Made when first asked for, so that a network that cannot be trained can still predict.
  Trainer& trainer();
  /// Sets one of the recipe's settings, given as a JSON pointer, during the run.
  void change(const char* setting, const Json& value);

  std::vector<float> outputs();
  double loss();
  [[nodiscard]] std::vector<float> tensor(std::string_view name) const;
  /// Every number of the network's tensors, in one list.
  [[nodiscard]] std::vector<float> numbers() const;

  Json recipe;
  Sample sample;
  Examples examples;
  std::vector<Row> rows;
  Network network;

 private:
  void view_sample();

  std::optional<Trainer> trainer_;
};

/// Checks that each number is within `tolerance` × (1 + |expected|), and reports the worst.
void check_close(std::span<const float> actual, std::span<const float> expected, double tolerance);

/// Checks the gradient of the first batch against the slope of its loss, for each parameter.
void check_finite_differences(Rig& rig);

/// The code and message with which `action` is refused, as `code: message`.
std::string refusal_of(const std::function<void()>& action);

/// The message that refuses to set up training by `recipe` on inputs of this shape.
std::string refusal_of(const char* recipe, Shape shape = Shape::flat(3));
std::string refusal_of(const char* recipe, const Sample& sample);

}  // namespace netling::testing
