#include "ops/scale_channels.h"

#include <algorithm>
#include <cassert>

#include "compute/simd.h"

namespace netling::ops {
namespace {

class ScaleChannels final : public Operation {
 public:
  explicit ScaleChannels(Layout image) : Operation(image, image) {
    assert(image == Layout::aligned(image.shape));
  }

  [[nodiscard]] std::string_view kind() const override { return "scaleChannels"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    scale(pass, flow.input(), flow.inputs[1], flow.output);
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    if (!flow.input_gradient().empty()) {
      scale(pass, flow.output_gradient, flow.inputs[1], flow.input_gradient());
    }
    if (flow.input_gradients[1].empty()) return;
    pass.pool->run({.count = pass.rows, .cost = cost(pass)}, [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        sum_products(flow.input().row(row), flow.output_gradient.row(row),
                     flow.input_gradients[1].row(row));
      }
    });
  }

 private:
  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return element_cost * pass.rows * input.stride();
  }

  void scale(const Pass& pass, const Matrix& from, const Matrix& factors, const Matrix& to) const {
    pass.pool->run({pass.rows, input.shape.pixels(), 1, cost(pass)}, [&](Piece piece) {
      const int pitch = input.pitch;
      const float* const factor = factors.row(piece.part);
      const float* source = from.row(piece.part) + piece.first * pitch;
      float* target = to.row(piece.part) + piece.first * pitch;
      for (int pixel = piece.first; pixel < piece.end; ++pixel, source += pitch, target += pitch) {
        for (int at = 0; at < pitch; at += lanes) {
          simd::store(target + at, simd::load(source + at) * simd::load(factor + at));
        }
      }
    });
  }

  /// For each channel, over the pixels of two images.
  void sum_products(const float* first, const float* second, float* sums) const {
    const int pitch = input.pitch;
    std::fill_n(sums, pitch, 0.0F);
    for (int pixel = 0; pixel < input.shape.pixels(); ++pixel, first += pitch, second += pitch) {
      for (int at = 0; at < pitch; at += lanes) {
        simd::store(sums + at,
                    simd::load(sums + at) + simd::load(first + at) * simd::load(second + at));
      }
    }
  }
};

}  // namespace

Operation::Shared scale_channels(Layout image) { return std::make_shared<ScaleChannels>(image); }

}  // namespace netling::ops
