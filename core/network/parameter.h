#pragma once

#include <cstdint>
#include <vector>

#include "common/random.h"
#include "compute/matrix.h"

namespace netling {

class Settings;

/// How a parameter starts.
struct Initial {
  float low = 0;  ///< Uniform from `low` to `high`,
  float high = 0;
  float deviation = 0;         ///< or normal, if this is set,
  std::vector<float> given{};  ///< or these values, in PyTorch's order.
};

/// A named view into the network's one block of parameters.
struct Parameter {
  /// The block holds the kinds in this order, so that each treatment covers one range of it.
  enum class Kind : std::uint8_t {
    fused,        ///< Weights too large for the cache, which their layer updates piece by piece.
    weights,      ///< Covered by penalties, as the fused ones are.
    unpenalised,  ///< Biases, and the scales of batch normalisation.
    statistics,   ///< Kept by the layer, and not learned.
  };

  /// `shape` is PyTorch's, with the units first.
  Parameter(const char* name, std::vector<int> shape, Kind kind, Initial initial);

  /// Where one unit's `input`-th number is in the block.
  [[nodiscard]] int at(int unit, int input = 0) const { return offset + panels.index(input, unit); }
  /// From one of a unit's numbers to its next.
  [[nodiscard]] int stride(int unit) const { return panels.width(unit / Panels::full_width); }
  [[nodiscard]] int count() const { return panels.depth * panels.columns; }

  void initialise(float* block, Random& random) const;
  /// To and from PyTorch's order.
  [[nodiscard]] std::vector<float> read(const float* block) const;
  void write(const float* values, float* block) const;

  const char* name;
  std::vector<int> shape;
  Kind kind;
  Initial initial;
  Panels panels;  ///< One column for each unit.
  int offset = 0;
};

/// The schema's properties for the settings that weights_and_biases() reads.
const char* initial_weights_schema();

/// The weights of `shape` and their biases, starting as a layer's `init`, `weights` and `biases`
/// say. Refuses more than the limit.
std::vector<Parameter> weights_and_biases(const Settings& settings, const std::vector<int>& shape);

}  // namespace netling
