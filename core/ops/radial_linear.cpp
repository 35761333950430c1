#include "ops/radial_linear.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "compute/distances.h"
#include "ops/linear.h"

namespace netling::ops {
namespace {

class RadialLinear final : public Linear {
 public:
  using Linear::Linear;

  [[nodiscard]] bool applies_activations() const override { return false; }

  void forward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run({panels().count(), pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
      sum_squared_differences(flow.input().block(piece.first, piece.count()),
                              sums_of(flow, flow.output, piece));
    });
  }

  /// The slope of (x − w)² is 2 (x − w) by x, and 2 (w − x) by w. The second term of each is a
  /// weighted sum's slope, so the matrix products find those.
  void backward(const Pass& pass, const Flow& flow) const override {
    Linear::backward(pass, flow);
    if (!flow.input_gradient().empty()) finish_input_gradient(pass, flow);
    if (flow.learns) finish_weight_gradient(flow);
  }

 private:
  void finish_input_gradient(const Pass& pass, const Flow& flow) const {
    const auto [depth, units] = panels();
    for (int row = 0; row < pass.rows; ++row) {
      const float* const of_sums = flow.output_gradient.row(row);
      const float total = std::accumulate(of_sums, of_sums + units, 0.0F);
      const float* const inputs = flow.input().row(row);
      float* const gradient = flow.input_gradient().row(row);
      for (int at = 0; at < depth; ++at) gradient[at] = 2 * (inputs[at] * total - gradient[at]);
    }
  }

  void finish_weight_gradient(const Flow& flow) const {
    for (int panel = 0; panel < panels().count(); ++panel) {
      const float* const totals = &flow.gradients[1][panel * Panels::full_width];
      const Strided weights = panels().matrix(flow.parameters[0].data(), panel);
      const Strided gradient = panels().matrix(flow.gradients[0].data(), panel);
      const int width = std::min(Panels::full_width, panels().columns - panel * Panels::full_width);
      for (int row = 0; row < panels().depth; ++row) {
        const float* const own = weights.row(row);
        float* const slopes = gradient.row(row);
        for (int at = 0; at < width; ++at) slopes[at] = 2 * (own[at] * totals[at] - slopes[at]);
      }
    }
  }
};

}  // namespace

Operation::Shared radial_linear(Layout input, int units) {
  return std::make_shared<RadialLinear>(input, units);
}

}  // namespace netling::ops
