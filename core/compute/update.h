#pragma once

#include <cstdint>

#include "compute/matrix.h"
#include "compute/nonzeros.h"

namespace netling {

/// One step of an optimiser, which can be applied to the parameters piece by piece. A large layer
/// applies it to each piece of its gradient while that is in the cache; the rest is done at once.
struct Update {
  /// With g the gradient after penalties, and `mean` and `square` the state:
  enum class Rule : std::uint8_t {
    descent,   ///< w −= rate g
    momentum,  ///< mean = β₁ mean + g;  w −= rate mean
    nesterov,  ///< mean = β₁ mean + g;  w −= rate (g + β₁ mean)
    rms,       ///< square = β₂ square + (1 − β₂) g²;  w −= rate g / (√square + ε)
    adam,      ///< as rms, and mean = β₁ mean + (1 − β₁) g takes the place of g
  };

  Rule rule = Rule::descent;
  float rate = 0;
  float beta1 = 0;
  float beta2 = 0;
  float gain1 = 0;  ///< 1 − β₁ and 1 − β₂, which lose digits if taken in float32.
  float gain2 = 0;
  float epsilon = 0;

  // Penalties: g += l2 w + l1 sign(w), and w is multiplied by `shrink` first.
  float l1 = 0;
  float l2 = 0;
  float shrink = 1;
  int penalised = 0;  ///< They cover the parameters before this offset.

  /// Where gradients are zero, state and penalised weights decay into denormals, which wasm cannot
  /// flush and many processors are slow on. So every 64th update sets the tiny ones to 0.
  bool flushes = false;
  static constexpr int flush_interval = 64;

  // Blocks with the same layout. A rule's state may be null if it has none.
  float* parameters = nullptr;
  float* mean = nullptr;
  float* square = nullptr;

  /// Updates `count` parameters from `offset` on; `gradient` holds just theirs. Whole vectors.
  void apply(int offset, const float* gradient, int count) const;

  /// Updates `rows` rows of a full panel of weights from `offset` on. Their gradient is left ×
  /// right, and never leaves the registers.
  void apply(int offset, const Nonzeros::Lists& left, int rows, Strided right) const;

  /// Updates `count` rows of a table from `offset` on, which is `width` wide, but passes over those
  /// whose gradient is 0. `rows` says which they are; without it they are the first.
  void apply_rows(int offset, int width, const int* rows, int count, const float* gradient) const;
};

}  // namespace netling
