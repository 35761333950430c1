#include "ops/global_average_pool2d.h"

#include <cassert>

#include "compute/product.h"
#include "compute/simd.h"

namespace netling::ops {
namespace {

class GlobalAveragePool2d final : public Operation {
 public:
  explicit GlobalAveragePool2d(Layout input)
      : Operation(input, Layout::aligned(Shape::flat(input.shape.channels))) {
    assert(input == Layout::aligned(input.shape));
  }

  [[nodiscard]] std::string_view kind() const override { return "globalAveragePool2d"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_image(pass, [&](int row) {
      float* const means = flow.output.row(row);
      sum_rows({flow.input().row(row), input.pitch}, input.shape.pixels(), input.pitch, nullptr,
               means);
      write_share(means, means);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_image(pass, [&](int row) {
      const Strided gradient{flow.input_gradient().row(row), input.pitch};
      for (int pixel = 0; pixel < input.shape.pixels(); ++pixel) {
        write_share(flow.output_gradient.row(row), gradient.row(pixel));
      }
    });
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  /// Divides one number of each channel by the number of pixels.
  void write_share(const float* from, float* to) const {
    const float share = 1.0F / static_cast<float>(input.shape.pixels());
    for (int at = 0, end = input.pitch; at < end; at += lanes) {
      simd::store(to + at, simd::load(from + at) * share);
    }
  }

  template <class Visit>
  void each_image(const Pass& pass, Visit visit) const {
    pass.pool->run({.count = pass.rows, .cost = element_cost * pass.rows * input.stride()},
                   [&](Piece piece) {
                     for (int row = piece.first; row < piece.end; ++row) visit(row);
                   });
  }
};

}  // namespace

Operation::Shared global_average_pool2d(Layout input) {
  return std::make_shared<GlobalAveragePool2d>(input);
}

}  // namespace netling::ops
