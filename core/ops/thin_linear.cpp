#include "ops/thin_linear.h"

#include "compute/thin.h"

namespace netling::ops {
namespace {

class ThinLinear final : public Linear {
 public:
  explicit ThinLinear(const Linear& plain) : Linear(plain) {}

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<ThinState>();
    prepare(*state, room);
    state->by_unit.resize(static_cast<std::size_t>(lanes) * input.pitch);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    const Strided by_unit{flow.state<ThinState>().by_unit.data(), input.pitch};
    transpose(flow.parameters[0].data(), panels(), 0, input.pitch, by_unit.data);
    pass.pool->run({1, pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
      Product product = sums_of(flow, flow.output, piece);
      product.depth = input.pitch;
      product.right = by_unit;
      multiply_thin(ByRows{flow.input().block(piece.first, piece.count())}, product,
                    panels().columns);
      if (flow.output_activation == nullptr) return;
      flow.output_activation->forward_in_place(product.out, product.rows, product.columns);
    });
  }

 private:
  struct ThinState final : State {
    Buffer by_unit;  // the weights' transpose
  };

  void multiply_inputs(const ByColumns& inputs, const Product& product) const override {
    multiply_thin(inputs, product, panels().columns);
  }
};

}  // namespace

Operation::Shared thin_linear(const Linear& plain) { return std::make_shared<ThinLinear>(plain); }

}  // namespace netling::ops
