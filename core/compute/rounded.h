#pragma once

#include <span>

#include "compute/activations.h"
#include "compute/matrix.h"
#include "compute/thread_pool.h"

namespace netling {

/// sums = inputs × weights + biases, for weights that never change, in 16-bit whole numbers.
///
/// Each row of inputs, and each unit's weights, is scaled to a length of 2¹⁵ and rounded. By the
/// Cauchy-Schwarz inequality no sum can then pass 32 bits. A sum is off by about 1e-5 of the two
/// lengths' product, and depends neither on the other rows nor on the threads.
class RoundedLinear {
 public:
  /// Whether this processor multiplies such numbers faster than floats. On x86 one instruction
  /// makes 8 products in place of 4. On ARM, WebAssembly takes three instructions for them.
  [[nodiscard]] static bool is_faster();
  /// Whether it works for these sizes.
  [[nodiscard]] static bool takes(int inputs, int units);

  /// `weights` is [units][inputs].
  RoundedLinear(std::span<const float> weights, std::span<const float> biases);

  /// `activation` may be null.
  void apply(ThreadPool& pool, Strided inputs, int rows, const Activation* activation,
             Strided outputs) const;

 private:
  void apply_to_block(Strided inputs, int rows, int first_panel, int end_panel,
                      const Activation* activation, Strided outputs) const;

  Panels panels_;  // each of its numbers is a pair
  Buffer weights_;
  Buffer scales_;  // for each unit, what 1 stands for
  Buffer biases_;
};

}  // namespace netling
