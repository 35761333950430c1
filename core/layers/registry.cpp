#include "layers/registry.h"

#include <Eigen/Core>
#include <algorithm>

#include "common/schema.h"
#include "common/settings.h"

namespace netling {
namespace {

using Numbers = InputFunction::Numbers;

auto as_array(Numbers numbers) { return Eigen::ArrayXf::Map(numbers.data(), std::ssize(numbers)); }

/// Σ (input − weight)², whose weights are the centre of a radial unit.
std::shared_ptr<const InputFunction> squared_distance() {
  return make_input_function(
      [](Numbers inputs, Numbers weights) {
        return (as_array(inputs) - as_array(weights)).square().sum();
      },
      [](Numbers inputs, Numbers weights, std::span<float> by_input, std::span<float> by_weight) {
        for (std::size_t at = 0; at < inputs.size(); ++at) {
          by_input[at] = 2 * (inputs[at] - weights[at]);
          by_weight[at] = -by_input[at];
        }
      });
}

[[noreturn]] void refuse_function(const Settings& name, const char* what,
                                  const std::vector<std::string>& known) {
  name.refuse({"there is no ", what, " named \"", name.text(), "\"."},
              {suggest(name.text(), known), " One written in C++ must be in the registry."});
}

}  // namespace

std::shared_ptr<const Activation> Registry::activation(const Settings& name) const {
  for (const auto& [known, activation] : built_in_activations()) {
    if (known == name.text()) return {std::shared_ptr<void>(), activation};
  }
  for (const auto& [known, activation] : activations_) {
    if (known == name.text()) return activation;
  }
  refuse_function(name, "activation", activation_names());
}

std::shared_ptr<const InputFunction> Registry::input_function(const Settings& name) const {
  if (name.text() == "weightedSum") return nullptr;
  if (name.text() == "squaredDistance") return squared_distance();
  for (const auto& [known, function] : input_functions_) {
    if (known == name.text()) return function;
  }
  refuse_function(name, "input function", input_function_names());
}

void Registry::require_new(const std::string& name, const std::vector<std::string>& known) {
  if (std::ranges::find(known, name) == known.end()) return;
  refuse(code::bad_argument, {"The registry already has \"", name, "\"."},
         {"Choose another name."});
}

std::vector<std::string> Registry::activation_names() const {
  std::vector<std::string> names;
  for (const auto& entry : built_in_activations()) names.emplace_back(entry.name);
  names.emplace_back("softmax");
  for (const auto& entry : activations_) names.push_back(entry.first);
  return names;
}

std::vector<std::string> Registry::input_function_names() const {
  std::vector<std::string> names{"weightedSum", "squaredDistance"};
  for (const auto& entry : input_functions_) names.push_back(entry.first);
  return names;
}

}  // namespace netling
