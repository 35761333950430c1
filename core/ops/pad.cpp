#include "ops/pad.h"

#include <algorithm>

namespace netling::ops {
namespace {

Layout enlarged(Layout layout, int extra) {
  layout.shape.height += extra;
  layout.shape.width += extra;
  return layout;
}

class Pad final : public Operation {
 public:
  Pad(Layout input, int extra) : Operation(input, enlarged(input, extra)), before_(extra / 2) {}

  [[nodiscard]] std::string_view kind() const override { return "pad"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_line(pass, [&](int row, int y) {
      float* const image = flow.output.row(row);
      float* const line = image + output.at(before_ + y, before_);
      // Each line also writes the zeros after it, and the first those before it.
      float* const next = image + (y + 1 < input.shape.height ? output.at(before_ + y + 1, before_)
                                                              : output.at(output.shape.height, 0));
      if (y == 0) std::fill(image, line, 0.0F);
      std::fill(std::copy_n(flow.input().row(row) + input.at(y, 0), length(), line), next, 0.0F);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_line(pass, [&](int row, int y) {
      std::copy_n(flow.output_gradient.row(row) + output.at(before_ + y, before_), length(),
                  flow.input_gradient().row(row) + input.at(y, 0));
    });
  }

 private:
  [[nodiscard]] int length() const { return input.at(1, 0); }

  /// Calls `visit(row, y)` for each line of pixels in each of the input's images.
  template <class Visit>
  void each_line(const Pass& pass, Visit visit) const {
    const Work work{pass.rows, input.shape.height, 1, element_cost * pass.rows * output.stride()};
    pass.pool->run(work, [&](Piece piece) {
      for (int y = piece.first; y < piece.end; ++y) visit(piece.part, y);
    });
  }

  int before_;
};

}  // namespace

Operation::Shared pad(Layout input, int extra) { return std::make_shared<Pad>(input, extra); }

}  // namespace netling::ops
