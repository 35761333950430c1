#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/settings.h"
#include "data/inputs.h"
#include "graph/graph.h"
#include "layers/registry.h"

namespace netling {

class Builder;

/// One kind of a recipe's layer. The recipe's schema and the studio's menus follow from these.
struct LayerType {
  static constexpr int last_rank = 100;

  const char* name;
  /// The JSON Schema of its own settings, without `type`.
  const char* schema;
  /// Appends its operations, given its resolved settings.
  void (*build)(Builder& builder, const Settings& settings);
  /// Whether it also takes `init`, `weights` and `biases`.
  bool has_weights = false;
  /// Whether it also takes `activation`, which is appended for it.
  bool has_activation = false;
  /// Menus list the layers by this, and then by the names of their files.
  int rank = last_rank;
  /// More properties for its schema, which other layers have too.
  const char* shared_settings = nullptr;
};

/// Every layer: `NAME_type` of each layers/types/NAME.cpp. The build writes this function.
std::span<const LayerType* const> layer_types();

/// Operations that stand between a network's input and its first layer.
struct FirstBlocks {
  std::function<Value(Graph& graph, Value input)> append;
  double cost = 0;  ///< In multiply-adds for one row.
};

/// Lowers a resolved recipe's `layers` and `loss` to a graph, checking that they fit. It allocates
/// no buffers. The members of an ensemble, counted from 0, may differ in how they embed `inputs`.
Graph lower(const Inputs& inputs, const Settings& recipe, const Registry& registry, int member = 0);

/// For messages: `8 numbers at each step`.
std::string shape_in_words(Shape shape);

/// What a layer appends its operations to. It has a current value, which is at first the layer's
/// input, and in the end its output.
class Builder {
 public:
  /// `predicts_next` is as in Inputs.
  Builder(Graph& graph, Value input, const Registry& registry, bool predicts_next = false)
      : graph_(graph), registry_(registry), value_(input), predicts_next_(predicts_next) {}

  /// Appends a list of layers, which is the recipe's or a part of the current layer.
  void build(const Settings& layers);

  [[nodiscard]] Value value() const { return value_; }
  [[nodiscard]] Layout layout() const { return graph_.nodes[value_].layout; }
  [[nodiscard]] const Registry& registry() const { return registry_; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] bool predicts_next() const { return predicts_next_; }
  /// What gives the current value, for messages.
  [[nodiscard]] const std::string& source() const { return source_; }
  /// A number that no other layer has, for its random choices.
  [[nodiscard]] int stream() const { return stream_; }

  /// Applies an operation to the current value, and to `others` after it.
  void apply(Operation::Shared operation, std::vector<int> parameters = {},
             std::initializer_list<Value> others = {});
  /// Adds a parameter whose name follows the current layer's, as `weight` in `layers.0.weight`.
  int parameter(std::string_view name, std::vector<int> shape, Parameter::Kind kind,
                Initial initial = {});

  /// Makes the current value a list, if it is an image.
  void flatten();
  /// Gives each of its pixels whole vectors, if it has not got them.
  void align();

  /// Refuses unless the current value is an image of at least `side` × `side`.
  void require_image(const Settings& settings, int side) const;
  /// Refuses a shape whose examples would be too large.
  static void require_room(const Settings& settings, Shape shape);

 private:
  void build_layer(const Settings& settings);

  Graph& graph_;
  const Registry& registry_;
  Value value_;
  LayerPlan* layer_ = nullptr;  // the innermost that is being built
  bool predicts_next_;
  int stream_ = 0;
  int layer_count_ = 0;
  std::int64_t parameter_count_ = 0;
  std::string source_ = "the data";  // of value_, for messages
  std::string advice_ = "Use dense layers, or give images.";
};

}  // namespace netling
