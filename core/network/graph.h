#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "common/tensor.h"
#include "network/builder.h"
#include "network/loss.h"

namespace netling {

/// What one of a recipe's layers gives and holds.
struct LayerPlan {
  Shape output;
  std::int64_t parameters = 0;
};

/// A network without its numbers: its stages, its loss, and the place of each parameter in a
/// block. Weights, gradients and optimiser state are such blocks.
class Graph {
 public:
  /// Parameters have the same places whether layers may merge or not.
  Graph(Shape input, const Settings& recipe, const Registry& registry, bool may_merge = true);

  [[nodiscard]] const Layout& output() const { return ends.back().layout; }
  /// Where the parameters of this kind end in a block, and those of the next begin.
  [[nodiscard]] int end_of(Parameter::Kind kind) const { return ends_[static_cast<int>(kind)]; }
  /// The size of a block of parameters, and of one that has only those that are learned.
  [[nodiscard]] int block_size() const { return end_of(Parameter::Kind::statistics); }
  [[nodiscard]] int learned_size() const { return end_of(Parameter::Kind::unpenalised); }

  /// The parameters with their gradients and two blocks of optimiser state.
  [[nodiscard]] std::int64_t training_floats() const { return std::int64_t{4} * block_size(); }

  /// Appends the parameters that `block` has room for, each named `prefix` + `layers.N.name`.
  void read(std::span<const float> block, std::string_view prefix, std::vector<Tensor>& to) const;
  /// The reverse. It refuses a tensor that is missing, misshapen or not finite, before it writes.
  void write(std::span<const Tensor> tensors, std::string_view prefix,
             std::span<float> block) const;

  /// Where one of the recipe's layers ends: after this many stages, with this layout.
  struct End {
    int stages = 0;
    Layout layout;
  };

  Layout input;
  Layers layers;
  std::unique_ptr<SharedLists> lists = std::make_unique<SharedLists>();
  std::vector<End> ends;
  std::vector<LayerPlan> plan;
  /// Whether some layers share a stage, so that `ends` does not hold for the first of them.
  bool has_merged = false;
  Loss loss;

 private:
  Graph(Builder builder, const Settings& recipe);
  Loss build(Builder& builder, const Settings& recipe);
  void place_parameters();

  std::array<int, 4> ends_{};
};

}  // namespace netling
