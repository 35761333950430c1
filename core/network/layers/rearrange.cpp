#include "network/layers/rearrange.h"

namespace netling {
namespace {

/// Copies the number at (y, x, channel) to a place that is linear in all three. What it does not
/// write stays 0.
class Rearrange final : public Layer {
 public:
  struct Steps {
    int origin = 0;
    int y = 0;
    int x = 0;
    int channel = 1;
  };

  Rearrange(Layout input, Layout output, Steps steps) : Layer(input, output), steps_(steps) {}

  void forward(const Pass& pass, const Flow& flow) override {
    copy(pass, flow.input, own_steps(), flow.output, steps_);
  }

  void backward(const Pass& pass, const Flow& flow) override {
    copy(pass, flow.output_gradient, steps_, flow.input_gradient, own_steps());
  }

 private:
  [[nodiscard]] Steps own_steps() const { return {0, input.at(1, 0), input.pitch, 1}; }

  void copy(const Pass& pass, Matrix from, Steps read, Matrix to, Steps write) const {
    const Shape shape = input.shape;
    const Work work{.count = pass.rows, .cost = 2 * element_cost * pass.rows * shape.size()};
    pass.pool->run(work, [=](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        for (int y = 0; y < shape.height; ++y) {
          for (int channel = 0; channel < shape.channels; ++channel) {
            const float* source = from.row(row) + read.origin + y * read.y + channel * read.channel;
            float* target = to.row(row) + write.origin + y * write.y + channel * write.channel;
            for (int x = 0; x < shape.width; ++x) target[x * write.x] = source[x * read.x];
          }
        }
      }
    });
  }

  Steps steps_;
};

/// Copies the image into `output`, `border` pixels from its top and left.
void place_image(Builder& builder, Layout output, int border) {
  const Rearrange::Steps steps{output.at(border, border), output.at(1, 0), output.pitch, 1};
  builder.add(std::make_unique<Rearrange>(builder.layout(), output, steps));
}

}  // namespace

const LayerType flatten_type{
    .name = "flatten",
    .schema = R"({"description": "Turns an image into a list of numbers.", "images": true,
  "properties": {}})",
    .build = [](Builder& builder, const Settings& /*settings*/) { flatten(builder); },
};

void flatten(Builder& builder) {
  const Layout input = builder.layout();
  const Shape shape = input.shape;
  const Layout output = Layout::aligned(Shape::flat(shape.size()));
  if (shape.pixels() == 1 || input.pitch == 1) return builder.reshape(output);
  builder.add(std::make_unique<Rearrange>(input, output,
                                          Rearrange::Steps{0, shape.width, 1, shape.pixels()}));
}

void add_border(Builder& builder, int border) {
  Layout output = builder.layout();
  output.shape.height += 2 * border;
  output.shape.width += 2 * border;
  if (border > 0) place_image(builder, output, border);
}

void align_pixels(Builder& builder) {
  const Layout output = Layout::aligned(builder.layout().shape);
  if (output.pitch != builder.layout().pitch) place_image(builder, output, 0);
}

}  // namespace netling
