#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/random.h"
#include "compute/matrix.h"

namespace netling {

[[nodiscard]] bool all_finite(std::span<const float> numbers);

/// How a parameter starts.
struct Initial {
  float low = 0;  ///< Uniform from `low` to `high`,
  float high = 0;
  float deviation = 0;         ///< or normal, if this is set,
  std::vector<float> given{};  ///< or these values, in PyTorch's order.

  static Initial ones() { return {.low = 1, .high = 1}; }
  static Initial within(float bound) { return {.low = -bound, .high = bound}; }
};

/// A named view into the network's one block of parameters.
struct Parameter {
  enum class Kind : std::uint8_t {
    weights,      ///< Covered by penalties.
    unpenalised,  ///< Biases, and the scales of normalisation.
    statistics,   ///< Kept by their operation, and not learned.
  };

  /// `shape` is PyTorch's, with the units first.
  [[gnu::cold]] Parameter(std::string name, std::vector<int> shape, Kind kind,
                          Initial initial = {});

  [[nodiscard]] bool learns() const { return kind != Kind::statistics && !is_frozen; }

  /// Where one unit's `input`-th number is in the block.
  [[nodiscard]] int at(int unit, int input = 0) const { return offset + panels.index(input, unit); }
  [[nodiscard]] int count() const { return panels.depth * panels.columns; }
  /// Its part of a block, with the padding.
  [[nodiscard]] std::span<float> in(std::span<float> block) const {
    return block.subspan(offset, panels.size());
  }

  void initialise(float* block, Random& random) const;
  /// To and from PyTorch's order.
  [[nodiscard]] std::vector<float> read(const float* block) const;
  void write(const float* values, float* block) const;

  std::string name;  ///< As in the model file: `layers.0.weight`.
  std::vector<int> shape;
  Kind kind;
  Initial initial;
  Panels panels;  ///< One column for each unit.
  int group = 0;
  bool is_frozen = false;  ///< It keeps its numbers, and has no gradient or optimiser state.
  bool is_fused = false;   ///< Its operation updates it, in the backward pass.
  int offset = 0;
};

/// Parameters that learn alike. They lie together in a block: the fused weights, the other weights
/// and then the unpenalised parameters, so that each treatment covers one range.
struct ParameterGroup {
  float rate = 1;   ///< Multiplies the learning rate,
  float decay = 1;  ///< and the penalties and weight decay.
  /// Its parameters are tables, of which a step changes only the rows that have a gradient. The
  /// other rows and their optimiser state stay as they are, without penalties or decay.
  bool is_sparse = false;

  int first = 0;
  int fused_end = 0;
  int weights_end = 0;
  int end = 0;
};

}  // namespace netling
