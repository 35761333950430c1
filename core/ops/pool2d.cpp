#include "ops/pool2d.h"

#include <algorithm>
#include <cassert>

#include "compute/simd.h"

namespace netling::ops {
namespace {

template <bool takes_largest>
class Pool2d final : public Operation {
 public:
  Pool2d(Layout input, Window window)
      : Operation(input, Layout::aligned(window.over(input.shape, input.shape.channels))),
        window_(window) {
    assert(input == Layout::aligned(input.shape));
  }

  [[nodiscard]] std::string_view kind() const override {
    return takes_largest ? "maxPool2d" : "averagePool2d";
  }
  void describe(const Attributes& attributes) const override { window_.describe(attributes); }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& /*room*/) const override {
    const auto [size, stride] = window_;
    auto offsets = std::make_unique<Offsets>();
    for (int at = 0; at < size * size; ++at)
      offsets->window.push_back(input.at(at / size, at % size));
    for (int y = 0; y < output.shape.height; ++y) {
      for (int x = 0; x < output.shape.width; ++x) {
        for (int channel = 0; channel < input.pitch; channel += lanes) {
          offsets->corners.push_back(input.at(y * stride, x * stride) + channel);
        }
      }
    }
    return offsets;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run(work(pass), [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        pool(flow.state<Offsets>(), flow.input().row(row), flow.output.row(row));
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run(work(pass), [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) spread(flow, row);
    });
  }

  [[nodiscard]] Window max_window() const override { return takes_largest ? window_ : Window{}; }

 private:
  /// In the input: of each output vector's window, and within a window of each pixel.
  struct Offsets final : Workspace {
    std::vector<int> corners;
    std::vector<int> window;
  };

  [[nodiscard]] Work work(const Pass& pass) const {
    return {.count = pass.rows,
            .cost = element_cost * pass.rows * output.shape.pixels() * output.pitch * window_.size *
                    window_.size};
  }

  [[gnu::noinline]] static void pool(const Offsets& offsets, const float* image, float* pooled) {
    const std::span<const int> rest = std::span(offsets.window).subspan(1);
    const float share = 1.0F / static_cast<float>(offsets.window.size());
    for (const int corner : std::span(offsets.corners)) {
      simd::Vec result = simd::load(image + corner);
      for (const int offset : rest) {
        const simd::Vec value = simd::load(image + corner + offset);
        result = takes_largest ? simd::max(result, value) : result + value;
      }
      simd::store(pooled, takes_largest ? result : result * share);
      pooled += lanes;
    }
  }

  [[gnu::noinline]] void spread(const Flow& flow, int row) const {
    const Offsets& offsets = flow.state<Offsets>();
    const std::span<const int> window = offsets.window;
    const float share = 1.0F / static_cast<float>(window.size());
    const float* const image = flow.input().row(row);
    const float* pooled = flow.output.row(row);
    const float* pooled_gradient = flow.output_gradient.row(row);
    float* const image_gradient = flow.input_gradient().row(row);
    std::fill_n(image_gradient, input.shape.pixels() * input.pitch, 0.0F);
    for (const int corner : std::span(offsets.corners)) {
      const simd::Vec largest = simd::load(pooled);
      simd::Vec unspent = simd::load(pooled_gradient);
      for (const int offset : window) {
        const int at = corner + offset;
        simd::Vec part = unspent * share;
        if constexpr (takes_largest) {
          part = simd::keep(simd::load(image + at) == largest, unspent);
          unspent -= part;
        }
        simd::store(image_gradient + at, simd::load(image_gradient + at) + part);
      }
      pooled += lanes;
      pooled_gradient += lanes;
    }
  }

  Window window_;
};

}  // namespace

Operation::Shared max_pool2d(Layout input, Window window) {
  return std::make_shared<Pool2d<true>>(input, window);
}

Operation::Shared average_pool2d(Layout input, Window window) {
  return std::make_shared<Pool2d<false>>(input, window);
}

}  // namespace netling::ops
