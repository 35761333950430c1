#include "ops/conv2d.h"

#include <algorithm>
#include <utility>

#include "compute/product.h"
#include "ops/pooled_conv2d.h"

namespace netling::ops {

Conv2d::Conv2d(Layout input, int filters, Window kernel)
    : Operation(input, Layout::aligned(kernel.over(input.shape, filters))),
      kernel_(kernel),
      panels_{input.shape.channels * kernel.size * kernel.size, filters} {}

Operation::Shared Conv2d::with_max_pooling(Window window, Layout pooled) const {
  // Windows that overlap would have their sums worked out several times.
  if (window.size < 2 || window.stride < window.size) return nullptr;
  return pooled_conv2d(*this, window, pooled);
}

/// Images are summed in groups, and then the groups: an order that threads cannot change.
int Conv2d::most_groups() const {
  constexpr int most_partial_floats = 1 << 22;
  return std::clamp(most_partial_floats / partial_size(), 1, 16);
}

/// One group's gradients of the biases and then the weights, in whole cache lines.
int Conv2d::partial_size() const {
  return divide_up(output.pitch + std::max(panels_.size(), transposed_size()), 16) * 16;
}

std::unique_ptr<Workspace> Conv2d::reserve(const Room& room) const {
  std::vector<int> positions;
  for (int y = 0; y < output.shape.height; ++y) {
    for (int x = 0; x < output.shape.width; ++x) positions.push_back(position(y, x));
  }
  auto state = std::make_unique<State>();
  prepare(*state, room, std::move(positions));
  return state;
}

void Conv2d::prepare(State& state, const Room& room, std::vector<int> positions) const {
  state.patches = {kernel_.size, run(), input.at(1, 0), std::move(positions), {}};
  for (int channel = 0; channel < input.shape.channels; ++channel) {
    for (int y = 0; y < kernel_.size; ++y) {
      for (int x = 0; x < kernel_.size; ++x) {
        state.patches.numbers.push_back(input.at(y, x) + channel);
        state.transposed_places.push_back(y * run() + x * input.pitch + channel);
      }
    }
  }
  if (room.has_backward)
    state.partial.resize(static_cast<std::size_t>(most_groups()) * partial_size());
  if (room.passes_back) state.transposed.resize(transposed_size());
}

void Conv2d::find_sums(const Flow& flow, int image, int panel, int first, int count,
                       Strided sums) const {
  const Patches& patches = flow.state<State>().patches;
  multiply(
      ByOffsets{flow.input().row(image), &patches.positions[first], patches.numbers.data()},
      {count, panels_.depth, panels_.width(panel), panels_.matrix(flow.parameters[0].data(), panel),
       Strided{&flow.parameters[1][panel * Panels::full_width], 0}, sums});
}

void Conv2d::forward(const Pass& pass, const Flow& flow) const {
  const Work work{pass.rows, output.shape.pixels(), 48, cost(pass, flow.state<State>())};
  pass.pool->run(work, [&](Piece piece) {
    const Strided sums{flow.output.row(piece.part), output.pitch};
    for (int panel = 0; panel < panels_.count(); ++panel) {
      find_sums(flow, piece.part, panel, piece.first, piece.count(),
                sums.from(piece.first, panel * Panels::full_width));
    }
  });
}

void Conv2d::backward(const Pass& pass, const Flow& flow) const {
  State& state = flow.state<State>();
  const bool passes_back = !flow.input_gradient().empty();
  if (passes_back) {
    each_weight(state, [to = state.transposed.data(), weights = flow.parameters[0]](
                           int index, int transposed) { to[transposed] = weights[index]; });
  }
  const int size = group_size(pass.rows);
  const int groups = divide_up(pass.rows, size);
  const Matrix partial = as_matrix(state.partial, partial_size());
  pass.pool->run({.parts = groups, .count = 1, .cost = cost(pass, state)}, [&](Piece images) {
    images.first = images.part * size;
    images.end = std::min(images.first + size, pass.rows);
    float* const sums = partial.row(images.part);
    std::fill_n(sums, partial.stride, 0.0F);
    for (int row = images.first; row < images.end; ++row) {
      if (passes_back)
        std::fill_n(flow.input_gradient().row(row), flow.input_gradient().stride, 0.0F);
      sum_rows({flow.output_gradient.row(row), output.pitch}, output.shape.pixels(), output.pitch,
               sums, sums);
    }
    add_gradients(flow, images, sums + output.pitch);
  });
  sum_rows(partial.top(groups), groups, output.pitch, nullptr, flow.gradients[1].data());
  sum_groups(flow, partial.block(0, groups, output.pitch, panels_.size()), groups);
}

/// ∂weights = patchesᵀ × ∂sums, and ∂patches = ∂sums × weightsᵀ.
void Conv2d::add_gradients(const Flow& flow, Piece images, float* sums) const {
  State& state = flow.state<State>();
  const Patches& patches = state.patches;
  for (int row = images.first; row < images.end; ++row) {
    const Strided sum_gradient{flow.output_gradient.row(row), output.pitch};
    for (int panel = 0; panel < panels_.count(); ++panel) {
      const Strided out = panels_.matrix(sums, panel);
      multiply(ByOffsets{flow.input().row(row), patches.numbers.data(), patches.positions.data()},
               {panels_.depth, output.shape.pixels(), panels_.width(panel),
                sum_gradient.from(0, panel * Panels::full_width), out, out});
    }
    if (flow.input_gradient().empty()) continue;
    patches.add_product(sum_gradient, panels_.columns, transposed_weights(state),
                        flow.input_gradient().row(row));
  }
}

void Conv2d::sum_groups(const Flow& flow, Strided sums, int groups) const {
  sum_rows(sums, groups, panels_.size(), nullptr, flow.gradients[0].data());
}

}  // namespace netling::ops
