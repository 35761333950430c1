#include "ops/depthwise_conv2d.h"

#include "compute/depthwise.h"
#include "ops/convolution.h"

namespace netling::ops {
namespace {

/// The lanes of a vector are channels. It works on one panel of them at a time, whose part of the
/// image's last few rows stays in the cache.
class DepthwiseConv2d final : public Convolution {
 public:
  DepthwiseConv2d(Layout input, Window kernel)
      : Convolution(input, input.shape.channels, kernel, input.shape.channels) {}

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->positions = positions();
    state->taps = patch_numbers(1);
    reserve_sums(*state, room);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    const State& state = flow.state<State>();
    const Panels& weights = panels();
    pass.pool->run({pass.rows, output.shape.pixels(), 12, pass.rows * cost()}, [&](Piece piece) {
      const Strided sums{flow.output.row(piece.part), output.pitch};
      for (int panel = 0; panel < weights.count(); ++panel) {
        const int channel = panel * Panels::full_width;
        multiply_depthwise(
            {flow.input().row(piece.part) + channel, &state.positions[piece.first],
             state.taps.data()},
            {piece.count(), weights.depth, weights.width(panel),
             weights.matrix(flow.parameters[0].data(), panel),
             Strided{&flow.parameters[1][channel], 0}, sums.from(piece.first, channel)});
      }
      activate(flow, piece.part, piece.first, piece.count());
    });
  }

 private:
  struct State final : Sums {
    std::vector<int> positions;
    std::vector<int> taps;  // each pixel's offset within a patch
  };

  /// A multiply-add takes about twice as long as in a matrix product.
  [[nodiscard]] std::int64_t cost() const override { return 2 * Convolution::cost(); }

  void add_gradients(const Flow& flow, Piece images, float* sums) const override {
    const State& state = flow.state<State>();
    const Panels& weights = panels();
    const int pixels = output.shape.pixels();
    for (int row = images.first; row < images.end; ++row) {
      for (int panel = 0; panel < weights.count(); ++panel) {
        const int channel = panel * Panels::full_width;
        const int width = weights.width(panel);
        const Strided sum_gradient{flow.output_gradient.row(row) + channel, output.pitch};
        const Strided out = weights.matrix(sums, panel);
        multiply_depthwise(
            {flow.input().row(row) + channel, state.taps.data(), state.positions.data()},
            {weights.depth, pixels, width, sum_gradient, out, out});
        if (flow.input_gradient().empty()) continue;
        spread_depthwise(
            {pixels, weights.depth, width, weights.matrix(flow.parameters[0].data(), panel),
             from_zero, sum_gradient},
            state.positions.data(), state.taps.data(), flow.input_gradient().row(row) + channel);
      }
    }
  }
};

}  // namespace

Operation::Shared depthwise_conv2d(Layout input, Window kernel) {
  return std::make_shared<DepthwiseConv2d>(input, kernel);
}

}  // namespace netling::ops
