#include "ops/conv2d.h"

#include <utility>

#include "compute/product.h"
#include "compute/thin.h"
#include "ops/depthwise_conv2d.h"
#include "ops/grouped_conv2d.h"
#include "ops/pooled_conv2d.h"
#include "ops/thin_conv2d.h"
#include "ops/winograd_conv2d.h"

namespace netling::ops {

Operation::Shared conv2d(Layout input, int filters, Window kernel, int groups) {
  if (groups == 1) return std::make_shared<Conv2d>(input, filters, kernel);
  if (groups == input.shape.channels && groups == filters) return depthwise_conv2d(input, kernel);
  return grouped_conv2d(input, filters, kernel, groups);
}

Operation::Shared Conv2d::specialised(bool /*passes_back*/) const {
  const Shared thin = thin_conv2d(*this);
  return thin ? thin : winograd_conv2d(*this);
}

Operation::Shared Conv2d::with_max_pooling(Window window, Layout pooled) const {
  // Windows that overlap would have their sums worked out several times.
  if (window.size < 2 || window.stride < window.size) return nullptr;
  return pooled_conv2d(*this, window, pooled);
}

std::unique_ptr<Workspace> Conv2d::reserve(const Room& room) const {
  auto state = std::make_unique<State>();
  prepare(*state, room, positions());
  return state;
}

void Conv2d::prepare(State& state, const Room& room, std::vector<int> positions) const {
  const int image_stride = input.at(1, 0);
  state.patches = {kernel().size, run(), image_stride, std::move(positions),
                   patch_numbers(input.shape.channels)};
  for (const int number : state.patches.numbers) {
    state.transposed_places.push_back(number / image_stride * run() + number % image_stride);
  }
  reserve_sums(state, room);
  if (room.passes_back || is_thin_) state.transposed.resize(transposed_size());
  for (int at = 0; is_thin_ && at < transposed_stride(); ++at) {
    state.offsets.push_back(at / run() * image_stride + at % run());
  }
}

void Conv2d::begin_sums(const Flow& flow) const {
  if (is_thin_) transpose_weights(flow);
}

void Conv2d::find_sums(const Flow& flow, int image, int panel, int first, int count,
                       Strided sums) const {
  State& state = flow.state<State>();
  const float* const pixels = flow.input().row(image);
  const int* const positions = &state.patches.positions[first];
  const Panels& weights = panels();
  const Strided biases{&flow.parameters[1][panel * Panels::full_width], 0};
  if (is_thin_) {
    return multiply_thin(
        ByOffsets{pixels, positions, state.offsets.data()},
        {count, transposed_stride(), lanes, transposed_weights(state), biases, sums},
        weights.columns);
  }
  multiply(ByOffsets{pixels, positions, state.patches.numbers.data()},
           {count, weights.depth, weights.width(panel),
            weights.matrix(flow.parameters[0].data(), panel), biases, sums});
}

void Conv2d::forward(const Pass& pass, const Flow& flow) const {
  begin_sums(flow);
  pass.pool->run({pass.rows, output.shape.pixels(), 48, pass.rows * cost()}, [&](Piece piece) {
    const Strided sums{flow.output.row(piece.part), output.pitch};
    for (int panel = 0; panel < panels().count(); ++panel) {
      find_sums(flow, piece.part, panel, piece.first, piece.count(),
                sums.from(piece.first, panel * Panels::full_width));
    }
    activate(flow, piece.part, piece.first, piece.count());
  });
}

void Conv2d::transpose_weights(const Flow& flow) const {
  State& state = flow.state<State>();
  each_weight(state, [to = state.transposed.data(), weights = flow.parameters[0]](
                         int index, int transposed) { to[transposed] = weights[index]; });
}

/// ∂weights = patchesᵀ × ∂sums, and ∂patches = ∂sums × weightsᵀ.
void Conv2d::add_gradients(const Flow& flow, Piece images, float* sums) const {
  State& state = flow.state<State>();
  const Patches& patches = state.patches;
  const Panels& weights = panels();
  for (int row = images.first; row < images.end; ++row) {
    const Strided sum_gradient{flow.output_gradient.row(row), output.pitch};
    for (int panel = 0; panel < weights.count(); ++panel) {
      const Strided out = weights.matrix(sums, panel);
      multiply(ByOffsets{flow.input().row(row), patches.numbers.data(), patches.positions.data()},
               {weights.depth, output.shape.pixels(), weights.width(panel),
                sum_gradient.from(0, panel * Panels::full_width), out, out});
    }
    if (flow.input_gradient().empty()) continue;
    patches.add_product(sum_gradient, weights.columns, transposed_weights(state),
                        flow.input_gradient().row(row));
  }
}

}  // namespace netling::ops
