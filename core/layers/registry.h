#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compute/activations.h"
#include "ops/input_function.h"

namespace netling {

class Settings;

/// The activations and input functions that a recipe may name: the built-in ones and your own.
/// Pass the same registry when you train and when you load the model.
class Registry {
 public:
  /// `output(sum)` gives a neuron's output, and `slope(sum)` its derivative.
  template <class Output, class Slope>
  Registry& add_activation(std::string name, Output output, Slope slope);

  /// `sum(inputs, weights)` combines one neuron's inputs. `slopes(inputs, weights, by_input,
  /// by_weight)` writes its derivatives. All are spans of float, one entry for each connection.
  template <class Sum, class Slopes>
  Registry& add_input_function(std::string name, Sum sum, Slopes slopes);

  /// These two refuse a name that they lack. `weightedSum`, which is a matrix product, gives null.
  [[nodiscard]] std::shared_ptr<const Activation> activation(const Settings& name) const;
  [[nodiscard]] std::shared_ptr<const InputFunction> input_function(const Settings& name) const;

  [[nodiscard]] std::vector<std::string> activation_names() const;
  [[nodiscard]] std::vector<std::string> input_function_names() const;

 private:
  static void require_new(const std::string& name, const std::vector<std::string>& known);

  std::vector<std::pair<std::string, std::shared_ptr<const Activation>>> activations_;
  std::vector<std::pair<std::string, std::shared_ptr<const InputFunction>>> input_functions_;
};

/// An InputFunction made of two functions of one row, which are inlined into its loops.
template <class Sum, class Slopes>
std::shared_ptr<const InputFunction> make_input_function(Sum sum, Slopes slopes) {
  struct ByRow final : InputFunction {
    ByRow(Sum sum, Slopes slopes) : sum_of(std::move(sum)), slopes_of(std::move(slopes)) {}

    void forward(Strided inputs, int rows, Numbers weights, Strided sums) const override {
      for (int row = 0; row < rows; ++row) {
        *sums.row(row) = sum_of(Numbers(inputs.row(row), weights.size()), weights);
      }
    }

    void slopes(Strided inputs, int rows, Numbers weights, Strided by_input,
                Strided by_weight) const override {
      const std::size_t count = weights.size();
      for (int row = 0; row < rows; ++row) {
        slopes_of(Numbers(inputs.row(row), count), weights, std::span(by_input.row(row), count),
                  std::span(by_weight.row(row), count));
      }
    }

    Sum sum_of;
    Slopes slopes_of;
  };
  return std::make_shared<ByRow>(std::move(sum), std::move(slopes));
}

template <class Output, class Slope>
Registry& Registry::add_activation(std::string name, Output output, Slope slope) {
  struct Own final : Activation {
    Own(Output output, Slope slope) : output_of(std::move(output)), slope_of(std::move(slope)) {}

    void forward(const float* sums, float* outputs, int count) const override {
      for (int at = 0; at < count; ++at) {
        // Padding has a sum of 0, and must stay finite where the function is not.
        const float output = output_of(sums[at]);
        outputs[at] = sums[at] == 0 && !std::isfinite(output) ? 0 : output;
      }
    }

    void backward(const float* sums, const float* output_gradient, float* sum_gradient,
                  int count) const override {
      for (int at = 0; at < count; ++at) {
        // Padding has no gradient, and keeps none even where the slope at 0 is not finite.
        const float gradient = output_gradient[at];
        sum_gradient[at] = gradient == 0 ? 0 : gradient * slope_of(sums[at]);
      }
    }

    [[nodiscard]] bool needs_sums() const override { return true; }

    Output output_of;
    Slope slope_of;
  };
  require_new(name, activation_names());
  activations_.emplace_back(std::move(name),
                            std::make_shared<Own>(std::move(output), std::move(slope)));
  return *this;
}

template <class Sum, class Slopes>
Registry& Registry::add_input_function(std::string name, Sum sum, Slopes slopes) {
  require_new(name, input_function_names());
  input_functions_.emplace_back(std::move(name),
                                make_input_function(std::move(sum), std::move(slopes)));
  return *this;
}

}  // namespace netling
