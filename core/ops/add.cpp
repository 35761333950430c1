#include "ops/add.h"

#include <algorithm>

#include "compute/product.h"

namespace netling::ops {
namespace {

class Add final : public Operation {
 public:
  explicit Add(Layout layout) : Operation(layout, layout) {}

  [[nodiscard]] std::string_view kind() const override { return "add"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_piece(pass, flow, [&](auto part_of, int count) {
      add_vectors(part_of(flow.inputs[0]), part_of(flow.inputs[1]), part_of(flow.output), count);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_piece(pass, flow, [&](auto part_of, int count) {
      for (const Matrix& gradient : flow.input_gradients) {
        if (!gradient.empty()) std::copy_n(part_of(flow.output_gradient), count, part_of(gradient));
      }
    });
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  /// Calls `visit(part_of, count)` for runs of rows, which are `count` floats at `part_of(matrix)`.
  template <class Visit>
  static void each_piece(const Pass& pass, const Flow& flow, Visit visit) {
    const int stride = flow.output.stride;
    pass.pool->run(
        {.count = pass.rows, .cost = element_cost * pass.rows * stride}, [&](Piece piece) {
          visit([&](const Matrix& matrix) { return matrix.block(piece.first, piece.count()).data; },
                piece.count() * stride);
        });
  }
};

}  // namespace

Operation::Shared add(Layout layout) { return std::make_shared<Add>(layout); }

}  // namespace netling::ops
