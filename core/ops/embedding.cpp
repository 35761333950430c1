#include "ops/embedding.h"

#include <algorithm>
#include <cassert>

namespace netling::ops {
namespace {

class Embedding final : public Operation {
 public:
  Embedding(Layout indices, int width)
      : Operation(indices, Layout::aligned(Shape::flat(indices.shape.channels * width))),
        table_{.depth = width, .columns = indices.choices} {
    assert(indices.choices > 0);
  }

  [[nodiscard]] std::string_view kind() const override { return "embedding"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_number(pass, flow, [&](int row, int column, int entry) {
      flow.output.at(row, column) = flow.parameters[0][entry];
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    std::ranges::fill(flow.gradients[0], 0.0F);
    each_number(pass, flow, [&](int row, int column, int entry) {
      flow.gradients[0][entry] += flow.output_gradient.at(row, column);
    });
  }

 private:
  /// Calls `visit(row, column, entry)` with each place in the output and its place in the table.
  template <class Visit>
  void each_number(const Pass& pass, const Flow& flow, Visit visit) const {
    for (int row = 0; row < pass.rows; ++row) {
      for (int at = 0, column = 0; at < input.shape.channels; ++at) {
        const int index = static_cast<int>(flow.input().at(row, at));
        assert(index >= 0 && index < input.choices);
        const int first = table_.index(0, index);
        const int step = table_.step(index);
        for (int number = 0; number < table_.depth; ++number)
          visit(row, column++, first + number * step);
      }
    }
  }

  Panels table_;
};

}  // namespace

Operation::Shared embedding(Layout indices, int width) {
  return std::make_shared<Embedding>(indices, width);
}

}  // namespace netling::ops
