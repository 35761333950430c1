#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "bases/base.h"
#include "bases/published_tensors.h"

namespace netling {

/// What a base appends its operations to. Given the publisher's tensors, it also works out each
/// parameter's numbers. So a network is described once, for its graph and for its file.
///
/// A `part` names parameters within a block, and a `module` is the publisher's name for them.
class BaseBuilder {
 public:
  struct Filters {
    int count = 0;
    Window kernel{1, 1};
    int padding = 0;  ///< On each side.
    int groups = 1;
  };

  BaseBuilder(Graph& graph, Value input, PublishedTensors* published = nullptr)
      : graph_(graph), published_(published), value_(input) {}

  void build(const BaseType& type, Blocks blocks);

  [[nodiscard]] Value value() const { return value_; }
  [[nodiscard]] Layout layout() const { return graph_.nodes[value_].layout; }
  [[nodiscard]] int channels() const { return layout().shape.channels; }
  /// Null if only the graph is wanted.
  [[nodiscard]] PublishedTensors* published() const { return published_; }
  [[nodiscard]] std::vector<Tensor> take_tensors() { return std::move(tensors_); }

  /// Applies an operation to the current value, or to `inputs`.
  void apply(Operation::Shared operation, std::vector<int> parameters = {},
             std::vector<Value> inputs = {});
  /// `values` are of no use without the publisher's tensors.
  int parameter(std::string_view name, std::vector<int> shape, Parameter::Kind kind,
                std::vector<float> values);
  void pass_over(std::string_view tensor) const;

  /// Gives each colour the mean 0 and deviation 1 that it has on ImageNet.
  void standardise_colours();
  /// The module has biases unless a batch normalisation follows it, which is then folded in.
  void convolve(std::string_view part, Filters filters, std::string_view module,
                std::string_view batch_norm = {});
  /// Of a list or each step. It gives the `units` of each module in turn.
  void linear(std::string_view part, int units, std::initializer_list<std::string> modules);
  /// The same for a module that the publisher has as a convolution on one pixel.
  void linear_of_convolution(std::string_view part, int units, std::string_view module);
  /// Folds a tensor with a factor for each unit into the last weights and biases.
  void scale_units(std::string_view tensor);
  void layer_norm(std::string_view part, std::string_view module, double epsilon);
  void activate(std::string_view name);
  /// Adds an earlier value to the current one.
  void add(Value earlier);

 private:
  /// A module's tensor, or nothing without the publisher's.
  [[nodiscard]] std::vector<float> take(std::string_view module, const char* name,
                                        const std::vector<int>& shape) const;
  std::vector<int> weights_and_biases(std::string_view part, std::vector<int> shape,
                                      std::vector<float> weights, std::vector<float> biases);
  void fold_batch_norm(std::string_view module);
  /// Makes the last weights and biases give `factor` × their sum + `shift` for one unit.
  void rescale(int unit, double factor, double shift);

  Graph& graph_;
  PublishedTensors* published_;
  Value value_;
  int block_ = 0;
  std::vector<Tensor> tensors_;
};

}  // namespace netling
