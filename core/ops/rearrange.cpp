#include "ops/rearrange.h"

namespace netling::ops {
namespace {

/// Copies the number at (y, x, channel) to a place that is linear in all three. What it does not
/// write stays 0.
class Rearrange final : public Operation {
 public:
  struct Steps {
    int y = 0;
    int x = 0;
    int channel = 1;
  };

  Rearrange(const char* kind, Layout input, Layout output, Steps steps)
      : Operation(input, output), kind_(kind), steps_(steps) {}

  [[nodiscard]] std::string_view kind() const override { return kind_; }

  void forward(const Pass& pass, const Flow& flow) const override {
    copy(pass, flow.input(), own_steps(), flow.output, steps_);
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    copy(pass, flow.output_gradient, steps_, flow.input_gradient(), own_steps());
  }

 private:
  [[nodiscard]] Steps own_steps() const { return {input.at(1, 0), input.pitch, 1}; }

  void copy(const Pass& pass, const Matrix& source, Steps read, const Matrix& target,
            Steps write) const {
    const Strided from = source.top(pass.rows);
    const Strided to = target.top(pass.rows);
    const Shape shape = input.shape;
    const Work work{.count = pass.rows, .cost = 2 * element_cost * pass.rows * shape.size()};
    pass.pool->run(work, [=](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        for (int y = 0; y < shape.height; ++y) {
          for (int channel = 0; channel < shape.channels; ++channel) {
            const float* in = from.row(row) + y * read.y + channel * read.channel;
            float* out = to.row(row) + y * write.y + channel * write.channel;
            for (int x = 0; x < shape.width; ++x) out[x * write.x] = in[x * read.x];
          }
        }
      }
    });
  }

  const char* kind_;
  Steps steps_;
};

}  // namespace

Operation::Shared flatten(Layout input) {
  const Shape shape = input.shape;
  return std::make_shared<Rearrange>("flatten", input, Layout::aligned(Shape::flat(shape.size())),
                                     Rearrange::Steps{shape.width, 1, shape.pixels()});
}

Operation::Shared align(Layout input) {
  const Layout output = Layout::aligned(input.shape);
  return std::make_shared<Rearrange>("align", input, output,
                                     Rearrange::Steps{output.at(1, 0), output.pitch, 1});
}

}  // namespace netling::ops
