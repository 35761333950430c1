#include "ops/winograd_conv2d.h"

#include <algorithm>

#include "compute/product.h"
#include "compute/winograd.h"

namespace netling::ops {
namespace {

int tiles_along(int pixels) { return divide_up(pixels, winograd::tile_side); }

/// It transforms a run of tiles, multiplies each point's [tiles][channels] by that point's weights,
/// and transforms back. ∂weights are summed as points too.
class WinogradConv2d final : public Convolution {
 public:
  explicit WinogradConv2d(const Convolution& plain)
      : Convolution(plain),
        weights_{input.shape.channels, output.shape.channels},
        transposed_{output.pitch, input.shape.channels} {}

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    const int tiles = std::min(most_tiles, room.rows * tiles_in_image());
    const int widest = std::max(input.pitch, output.pitch);
    state->weights = Points(weights_.size());
    if (room.passes_back) state->transposed = Points(transposed_.size());
    state->zeros.resize(widest);
    for (int thread = 0; thread < room.threads; ++thread) {
      state->scratch.push_back(
          {Points(tiles * input.pitch), Points(tiles * output.pitch), Buffer(widest)});
    }
    reserve_sums(*state, room);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    winograd::transform_weights(flow.parameters[0].data(), weights_, state.weights.rows());
    const int together = images_together();
    pass.pool->run({divide_up(pass.rows, together), 1, 1, pass.rows * cost()}, [&](Piece images) {
      images.first = images.part * together;
      images.end = std::min(images.first + together, pass.rows);
      each_run(images, [&](const winograd::Tiles& tiles) { find_sums(flow, images, tiles); });
      for (int row = images.first; row < images.end; ++row) {
        activate(flow, row, 0, output.shape.pixels());
      }
    });
  }

 private:
  /// In one run. More would make the products longer, but push their operands out of the L2 cache.
  static constexpr int most_tiles = 64;

  /// `size` floats for each point, an odd number of cache lines apart.
  class Points {
   public:
    Points() = default;
    explicit Points(int size)
        : numbers_(static_cast<std::size_t>(stride_for(size)) * winograd::points) {}
    static int stride_for(int size) { return (divide_up(size, 16) | 1) * 16; }

    Strided rows() {
      return {numbers_.data(), static_cast<int>(numbers_.size()) / winograd::points};
    }
    float* operator[](int point) { return rows().row(point); }

   private:
    Buffer numbers_;
  };

  /// In the backward pass, the first two also hold those numbers' gradients.
  struct Scratch {
    Points inputs;
    Points sums;
    Buffer outside;
  };

  struct State final : Sums {
    Points weights;
    Points transposed;
    Buffer zeros;
    std::vector<Scratch> scratch;  // for each thread
  };

  [[nodiscard]] int tiles_in_image() const {
    return tiles_along(output.shape.height) * tiles_along(output.shape.width);
  }
  [[nodiscard]] int images_together() const { return std::max(48 / tiles_in_image(), 1); }
  [[nodiscard]] int least_images() const override { return images_together(); }
  [[nodiscard]] int gradient_stride() const { return Points::stride_for(weights_.size()); }
  [[nodiscard]] int gradient_size() const override { return winograd::points * gradient_stride(); }
  [[nodiscard]] std::int64_t cost() const override {
    return std::int64_t{winograd::points} * weights_.size() * tiles_in_image();
  }

  /// Cuts the tiles of some images into equal runs.
  template <class Visit>
  void each_run(Piece images, Visit visit) const {
    const int all = images.count() * tiles_in_image();
    const int length = divide_up(all, divide_up(all, most_tiles));
    for (int first = 0; first < all; first += length) {
      visit({tiles_along(output.shape.height), tiles_along(output.shape.width), first,
             std::min(length, all - first)});
    }
  }

  static winograd::Images images_in(const Matrix& matrix, const Layout& layout, Piece images,
                                    Buffer& outside) {
    return {matrix.block(images.first, images.count()), layout.shape.height, layout.shape.width,
            layout.pitch, outside.data()};
  }

  /// out = left × the `depth` rows of `right`, which lies in `panels`.
  static void multiply_panels(Strided left, int rows, int depth, float* right, Panels panels,
                              Strided out) {
    for (int panel = 0; panel < panels.count(); ++panel) {
      multiply(ByRows{left}, {rows, depth, panels.width(panel), panels.matrix(right, panel),
                              from_zero, out.from(0, panel * Panels::full_width)});
    }
  }

  void find_sums(const Flow& flow, Piece images, const winograd::Tiles& tiles) const {
    State& state = flow.state<State>();
    Scratch& scratch = state.scratch[images.thread];
    winograd::transform_inputs(tiles, images_in(flow.input(), input, images, state.zeros),
                               scratch.inputs.rows());
    for (int point = 0; point < winograd::points; ++point) {
      multiply_panels({scratch.inputs[point], input.pitch}, tiles.count, weights_.depth,
                      state.weights[point], weights_, {scratch.sums[point], output.pitch});
    }
    winograd::write_sums(tiles, scratch.sums.rows(), flow.parameters[1].data(),
                         images_in(flow.output, output, images, scratch.outside));
  }

  void transpose_weights(const Flow& flow) const override {
    State& state = flow.state<State>();
    for (int point = 0; point < winograd::points; ++point) {
      for (int panel = 0; panel < transposed_.count(); ++panel) {
        transpose(state.weights[point], weights_, panel * Panels::full_width,
                  transposed_.width(panel), state.transposed[point] + transposed_.offset(panel));
      }
    }
  }

  void add_gradients(const Flow& flow, Piece images, float* sums) const override {
    State& state = flow.state<State>();
    Scratch& scratch = state.scratch[images.thread];
    const bool passes_back = !flow.input_gradient().empty();
    each_run(images, [&](const winograd::Tiles& tiles) {
      winograd::transform_inputs(tiles, images_in(flow.input(), input, images, state.zeros),
                                 scratch.inputs.rows());
      winograd::transform_sum_gradient(
          tiles, images_in(flow.output_gradient, output, images, state.zeros), scratch.sums.rows());
      for (int point = 0; point < winograd::points; ++point) {
        const Strided inputs{scratch.inputs[point], input.pitch};
        const Strided sum_gradient{scratch.sums[point], output.pitch};
        for (int panel = 0; panel < weights_.count(); ++panel) {
          const Strided out = weights_.matrix(sums + point * gradient_stride(), panel);
          multiply(ByColumns{inputs}, {weights_.depth, tiles.count, weights_.width(panel),
                                       sum_gradient.from(0, panel * Panels::full_width), out, out});
        }
        if (!passes_back) continue;
        multiply_panels(sum_gradient, tiles.count, weights_.columns, state.transposed[point],
                        transposed_, inputs);
      }
      if (!passes_back) return;
      winograd::add_input_gradient(
          tiles, scratch.inputs.rows(),
          images_in(flow.input_gradient(), input, images, scratch.outside));
    });
  }

  void set_weight_gradient(const Flow& flow, float* total) const override {
    winograd::write_weight_gradient({total, gradient_stride()}, weights_, flow.gradients[0].data());
  }

  Panels weights_;  // of one point
  Panels transposed_;
};

}  // namespace

Operation::Shared winograd_conv2d(const Convolution& plain) {
  const Shape from = plain.input.shape;
  const Shape to = plain.output.shape;
  if (plain.kernel().size != 3 || plain.kernel().stride != 1) return nullptr;
  if (plain.input != Layout::aligned(from)) return nullptr;
  // With few channels the transforms cost what they save. With very many, the transformed weights,
  // which are four times as large, would take too much memory.
  if (std::min(from.channels, to.channels) < 8 ||
      std::int64_t{from.channels} * to.channels > 128 * 256) {
    return nullptr;
  }
  // A tile costs as much as about 6 plain pixels, even if most of it lies past the edge.
  if (6 * tiles_along(to.height) * tiles_along(to.width) > to.pixels()) return nullptr;
  return std::make_shared<WinogradConv2d>(plain);
}

}  // namespace netling::ops
