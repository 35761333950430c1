#pragma once

#include <cstdint>
#include <vector>

#include "compute/activations.h"
#include "compute/matrix.h"
#include "compute/nonzeros.h"
#include "compute/thread_pool.h"
#include "compute/update.h"
#include "data/examples.h"
#include "network/parameter.h"

namespace netling {

/// How one example lies in a batch's buffer: pixel by pixel, with `pitch` floats for each. Padding
/// holds anything finite, and its gradient is 0.
struct Layout {
  Shape shape;
  int pitch = 0;

  /// Each pixel in whole vectors, as layers write them.
  static Layout aligned(Shape shape) { return {shape, padded(shape.channels)}; }
  /// No gaps between pixels, as examples arrive.
  static Layout compact(Shape shape) {
    return shape.pixels() == 1 ? aligned(shape) : Layout{shape, shape.channels};
  }

  [[nodiscard]] int at(int y, int x) const { return (y * shape.width + x) * pitch; }

  /// From one example to the next. Long rows take an odd number of cache lines, so that a column
  /// of them spreads over the cache's sets.
  [[nodiscard]] int stride() const {
    constexpr int line = 16;
    const int size = padded(shape.pixels() * pitch);
    return size < 7 * line ? size : (divide_up(size, line) | 1) * line;
  }
};

/// What all layers share during one pass over a batch.
struct Pass {
  ThreadPool* pool = nullptr;
  float* parameters = nullptr;
  float* gradients = nullptr;  ///< In the layout of the parameters.
  int rows = 0;
  bool training = false;
  std::uint64_t seed = 0;
  std::int64_t step = 0;
  /// When set, `fused` parameters are updated during the backward pass, and get no gradient.
  const Update* update = nullptr;
};

/// Lists of non-zeros that a layer needs only within its own backward pass, so that all share them.
struct SharedLists {
  struct alignas(64) Columns {
    Nonzeros lists;
    std::int64_t turn = 0;  ///< In which they were listed.
  };

  Nonzeros gradient;
  std::vector<Columns> columns;  ///< Of the inputs, for each thread.
  std::int64_t turn = 0;         ///< Counts the layers' backward passes.
};

/// What a layer makes room for, so that its passes allocate nothing.
struct Room {
  int rows = 0;  ///< At most, in a pass.
  int threads = 1;
  bool learns = false;           ///< Whether there will be backward passes,
  bool passes_back = false;      ///< and whether they will find the input's gradient.
  SharedLists* lists = nullptr;  ///< The same for every batch.
};

/// One layer's buffers, with one row for each example.
struct Flow {
  Matrix input;
  Matrix output;
  Matrix input_gradient;  ///< Null when nothing before this layer learns.
  Matrix output_gradient;

  // For a layer that applies_activations(), in place of stages of their own. Either may be null.
  const Activation* input_activation = nullptr;   ///< Its slope multiplies the input's gradient.
  const Activation* output_activation = nullptr;  ///< It is applied to the output.
};

/// One stage of a network. A layer of a recipe is one or more: a dense layer on an image is a
/// flattening, a product and an activation. Constructors only work out sizes.
class Layer {
 public:
  Layer(Layout input, Layout output) : input(input), output(output) {}
  virtual ~Layer() = default;

  /// Called for each batch that the layer serves, so it may grow its buffers but not shrink them.
  virtual void reserve(const Room& /*room*/) {}
  virtual void forward(const Pass& pass, const Flow& flow) = 0;
  /// Follows forward() on the same batch. It sets gradients, and does not add to them.
  virtual void backward(const Pass& pass, const Flow& flow) = 0;

  /// Whether the output may overwrite the input, and the input's gradient the output's.
  [[nodiscard]] virtual bool works_in_place() const { return false; }
  /// The function that it applies to every number, if that is all it does.
  [[nodiscard]] virtual const Activation* activation() const { return nullptr; }
  /// Whether it can apply the activations on either side to each piece, while that is in its cache.
  [[nodiscard]] virtual bool applies_activations() const { return false; }
  /// Whether it cannot learn from batches of one row.
  [[nodiscard]] virtual bool compares_rows() const { return false; }
  /// Sets to 0 what must stay 0 in a block of parameters or gradients.
  virtual void constrain(float* /*block*/) const {}

  Layout input;
  Layout output;
  std::vector<Parameter> parameters;
  int index = 0;  ///< Of the recipe's layer that it belongs to.
};

/// The cost of passing over one float in memory, in the multiply-adds that Work counts.
inline constexpr std::int64_t element_cost = 4;

}  // namespace netling
