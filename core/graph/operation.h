#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "compute/activations.h"
#include "compute/matrix.h"
#include "compute/nonzeros.h"
#include "compute/thread_pool.h"
#include "compute/update.h"
#include "graph/attributes.h"
#include "graph/layout.h"
#include "graph/sequences.h"

namespace netling {

/// What all operations share during one pass over a batch.
struct Pass {
  ThreadPool* pool = nullptr;
  /// The examples. An operation whose first input is a sequence is told all their steps instead.
  int rows = 0;
  bool training = false;
  std::uint64_t seed = 0;
  std::int64_t step = 0;
  /// One for each parameter group. When set, fused parameters are updated during the backward pass,
  /// and get no gradient.
  const Update* updates = nullptr;
};

/// Lists of non-zeros that an operation needs only within its backward pass, so that all share
/// them.
struct SharedLists {
  struct alignas(64) Columns {
    Nonzeros lists;
    std::int64_t generation = 0;  ///< In which they were listed.
  };

  Nonzeros gradient;
  std::vector<Columns> columns;  ///< Of the inputs, for each thread.
  std::int64_t generation = 0;   ///< Counts the operations' backward passes.
};

struct Flow;

/// What an operation makes room for, so that its passes allocate nothing.
struct Room {
  int rows = 0;  ///< At most, in a pass.
  int threads = 1;
  bool has_backward = false;  ///< Whether there will be backward passes,
  bool passes_back = false;   ///< and whether they will find the first input's gradient.
  SharedLists* lists = nullptr;
  const Flow* flow = nullptr;  ///< Of every pass, apart from its workspace.
};

/// An operation's scratch memory, and what its forward pass leaves for its backward pass. The
/// executor owns it.
struct Workspace {
  virtual ~Workspace() = default;
};

/// All the memory that one use of an operation works on. Matrices have a row for each example, or
/// for each step.
struct Flow {
  static constexpr int most_inputs = 3;
  static constexpr int most_parameters = 4;
  using Parameters = std::array<std::span<float>, most_parameters>;

  std::array<Matrix, most_inputs> inputs{};
  std::array<Matrix, most_inputs> input_gradients{};  ///< Empty where nothing before it learns.
  /// For each example, where the value or one of its inputs is a bag.
  std::span<Nonzeros::List> bags;
  const Sequences* sequences = nullptr;  ///< Of the batch, if the first input is a sequence.
  Matrix output;
  Matrix output_gradient;
  Parameters parameters{};
  Parameters gradients{};  ///< Of the parameters.
  Workspace* workspace = nullptr;

  /// Whether any of its parameters learns. If none does, their gradients need not be found.
  bool learns = false;
  /// The group of its first parameter if that is fused, and otherwise −1.
  int fused_group = -1;
  // For an operation that applies_activations(). Either may be null.
  const Activation* input_activation = nullptr;   ///< Its slope multiplies the input's gradient.
  const Activation* output_activation = nullptr;  ///< It is applied to the output.

  [[nodiscard]] const Matrix& input() const { return inputs[0]; }
  [[nodiscard]] const Matrix& input_gradient() const { return input_gradients[0]; }
  template <class Own>
  [[nodiscard]] Own& state() const {
    return static_cast<Own&>(*workspace);
  }
};

/// A square window that moves over an image.
struct Window {
  int size = 0;
  int stride = 0;

  /// An image of `channels` channels, with a pixel for each place where it fits on `image`.
  [[nodiscard]] Shape over(Shape image, int channels) const {
    return Shape::image((image.height - size) / stride + 1, (image.width - size) / stride + 1,
                        channels);
  }
  void describe(const Attributes& attributes) const {
    attributes.set("size", size);
    attributes.set("stride", stride);
  }
};

/// A function from some values and parameters to one value. It never changes, and knows neither
/// the graph nor the batch, so any number of executors can share it.
class Operation {
 public:
  using Shared = std::shared_ptr<const Operation>;

  /// Each of its inputs has the layout `input`, but for a bag or a list with a number a channel.
  constexpr Operation(Layout input, Layout output) : input(input), output(output) {}
  virtual ~Operation() = default;

  /// What the exports know it by: a `kind` in bindings/types/graph.ts.
  [[nodiscard]] virtual std::string_view kind() const = 0;
  virtual void describe(const Attributes& /*attributes*/) const {}

  [[nodiscard]] virtual std::unique_ptr<Workspace> reserve(const Room& /*room*/) const {
    return nullptr;
  }
  /// The floats that reserve() takes for each row in training, if they are many.
  [[nodiscard]] virtual std::int64_t workspace_floats() const { return 0; }
  virtual void forward(const Pass& pass, const Flow& flow) const = 0;
  /// Follows forward() on the same batch. It sets gradients: the executor adds up those of a value
  /// or parameter that has several uses.
  virtual void backward(const Pass& pass, const Flow& flow) const = 0;

  /// Whether it cannot learn from batches of one row.
  [[nodiscard]] virtual bool compares_rows() const { return false; }
  /// Whether what it gives for a step depends on later steps.
  [[nodiscard]] virtual bool looks_ahead() const { return false; }
  /// Whether a sequence that it takes in parts can be no longer in all than `input.shape.steps`.
  [[nodiscard]] virtual bool limits_steps() const { return false; }
  /// Sets to 0 what must stay 0 in its first parameter, or in anything laid out like it.
  virtual void constrain(std::span<float> /*numbers*/) const {}

  /// For the neuron view: the name of the activation that it applies to a unit, if it is one.
  [[nodiscard]] virtual std::string_view activation_name(int /*unit*/) const { return {}; }

  // What the passes of graph/passes.h ask. An operation that answers nothing is left as it is.

  /// Whether the output may overwrite the input, and the input's gradient the output's.
  [[nodiscard]] virtual bool works_in_place() const { return false; }
  /// Whether the output may be overwritten, as the backward pass does not read it.
  [[nodiscard]] virtual bool releases_output() const { return false; }
  /// The function that it applies to every number, if that is all it does.
  [[nodiscard]] virtual const Activation* activation() const { return nullptr; }
  /// Whether it can apply the activations on either side to each piece, while that is in its cache.
  [[nodiscard]] virtual bool applies_activations() const { return false; }
  /// Whether it would update its first parameter piece by piece, in its backward pass.
  [[nodiscard]] virtual bool applies_update() const { return false; }
  /// The window of whose numbers it takes the largest, if that is all it does.
  [[nodiscard]] virtual Window max_window() const { return {}; }

  /// A faster form for its sizes, or null. `passes_back` is whether its input has a gradient.
  [[nodiscard]] virtual Shared specialised(bool /*passes_back*/) const { return nullptr; }
  /// Itself and then max pooling, which gives `pooled`, as one operation, or null.
  [[nodiscard]] virtual Shared with_max_pooling(Window /*window*/, Layout /*pooled*/) const {
    return nullptr;
  }
  /// Itself on `pooled`, if it gives the same numbers after max pooling as before it, or null.
  [[nodiscard]] virtual Shared after_max_pooling(Layout /*pooled*/) const { return nullptr; }
  /// Itself and then a linear operation as one with the parameters of both, or null.
  [[nodiscard]] virtual Shared with_linear(const Operation& /*linear*/) const { return nullptr; }
  /// Itself, an activation and `next` as one operation with the parameters of both, or null.
  [[nodiscard]] virtual Shared with_activation_and(const Activation& /*activation*/,
                                                   const Operation& /*next*/) const {
    return nullptr;
  }

  Layout input;
  Layout output;
};

/// The cost of passing over one float in memory, in the multiply-adds that Work counts.
inline constexpr std::int64_t element_cost = 4;

}  // namespace netling
