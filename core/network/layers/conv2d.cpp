#include "network/layers/conv2d.h"

#include <algorithm>

#include "compute/product.h"
#include "network/layers/rearrange.h"

namespace netling {
namespace {

void build_conv2d(Builder& builder, const Settings& settings) {
  const int kernel = settings["kernel"].whole();
  const int stride = settings["stride"].whole();
  const int border = settings["padding"].whole();
  builder.require_image(settings, kernel - 2 * border);

  const Shape image = builder.layout().shape;
  const Shape bordered =
      Shape::image(image.height + 2 * border, image.width + 2 * border, image.channels);
  const Shape result =
      Shape::image((bordered.height - kernel) / stride + 1, (bordered.width - kernel) / stride + 1,
                   settings["filters"].whole());
  Builder::require_room(settings, bordered);
  Builder::require_room(settings, result);
  add_border(builder, border);
  builder.add(std::make_unique<Conv2d>(builder.layout(), result, settings));
}

}  // namespace

const LayerType conv2d_type{
    .name = "conv2d",
    .schema = R"({
  "description": "Slides small filters over an image.", "images": true,
  "properties": {
    "filters": {"type": "integer", "minimum": 1, "maximum": 4096, "default": 8,
      "description": "The number of filters, and so of output channels."},
    "kernel": {"type": "integer", "minimum": 1, "maximum": 256, "default": 3,
      "description": "The side of each filter, in pixels."},
    "stride": {"type": "integer", "minimum": 1, "maximum": 256, "default": 1, "advanced": true,
      "description": "How many pixels a filter moves at a time."},
    "padding": {"type": "integer", "minimum": 0, "maximum": 256, "default": 0, "advanced": true,
      "description": "Pixels of zeros added on each side."}}})",
    .build = build_conv2d,
    .has_weights = true,
    .has_activation = true,
};

Conv2d::Conv2d(Layout input, Shape result, const Settings& settings)
    : Layer(input, Layout::aligned(result)),
      kernel_(settings["kernel"].whole()),
      stride_(settings["stride"].whole()) {
  parameters =
      weights_and_biases(settings, {result.channels, input.shape.channels, kernel_, kernel_});
  panels_ = weights().panels;
  patches_.runs = kernel_;
  patches_.run = padded(kernel_ * input.pitch);
  patches_.image_stride = input.at(1, 0);
  // Images are summed in groups, and then the groups: an order that threads cannot change.
  constexpr int most_partial_floats = 1 << 22;
  most_groups_ = std::clamp(most_partial_floats / partial_size(), 1, 16);
}

/// One group's gradients of the biases and then the weights, in whole cache lines.
int Conv2d::partial_size() const {
  return divide_up(output.pitch + std::max(panels_.size(), turned_size()), 16) * 16;
}

void Conv2d::reserve(const Room& room) {
  if (patches_.positions.empty()) find_patches();
  if (room.learns) partial_.resize(static_cast<std::size_t>(most_groups_) * partial_size());
  if (room.passes_back) turned_.resize(turned_size());
}

std::vector<int> Conv2d::find_positions() const {
  std::vector<int> positions;
  for (int y = 0; y < output.shape.height; ++y) {
    for (int x = 0; x < output.shape.width; ++x) positions.push_back(position(y, x));
  }
  return positions;
}

void Conv2d::find_patches() {
  patches_.positions = find_positions();
  for (int channel = 0; channel < input.shape.channels; ++channel) {
    for (int y = 0; y < kernel_; ++y) {
      for (int x = 0; x < kernel_; ++x) {
        patches_.numbers.push_back(input.at(y, x) + channel);
        turned_places_.push_back(y * patches_.run + x * input.pitch + channel);
      }
    }
  }
}

void Conv2d::find_sums(const Pass& pass, const float* image, int panel, int first, int count,
                       Matrix sums) const {
  multiply(ByOffsets{image, &patches_.positions[first], patches_.numbers.data()},
           {count, panels_.depth, panels_.width(panel),
            panels_.matrix(pass.parameters + weights().offset, panel),
            Matrix{pass.parameters + biases().offset + panel * Panels::full_width, 0}, sums});
}

void Conv2d::forward(const Pass& pass, const Flow& flow) {
  pass.pool->run({pass.rows, output.shape.pixels(), 48, cost(pass)}, [&](Piece piece) {
    const Matrix sums{flow.output.row(piece.part), output.pitch};
    for (int panel = 0; panel < panels_.count(); ++panel) {
      find_sums(pass, flow.input.row(piece.part), panel, piece.first, piece.count(),
                sums.from(piece.first, panel * Panels::full_width));
    }
  });
}

void Conv2d::backward(const Pass& pass, const Flow& flow) {
  const bool passes_back = flow.input_gradient.data != nullptr;
  if (passes_back) {
    each_weight([&](int index, int turned) { turned_[turned] = pass.parameters[index]; });
  }
  const int size = group_size(pass.rows);
  const int groups = divide_up(pass.rows, size);
  const Matrix partial{partial_.data(), partial_size()};
  pass.pool->run({.parts = groups, .count = 1, .cost = cost(pass)}, [&](Piece images) {
    images.first = images.part * size;
    images.end = std::min(images.first + size, pass.rows);
    float* const sums = partial.row(images.part);
    std::fill_n(sums, partial.stride, 0.0F);
    for (int row = images.first; row < images.end; ++row) {
      if (passes_back) std::fill_n(flow.input_gradient.row(row), flow.input_gradient.stride, 0.0F);
      sum_rows({flow.output_gradient.row(row), output.pitch}, output.shape.pixels(), output.pitch,
               sums, sums);
    }
    add_gradients(flow, images, sums + output.pitch);
  });
  sum_rows(partial, groups, output.pitch, nullptr, pass.gradients + biases().offset);
  sum_groups(pass, partial.from(0, output.pitch), groups);
}

/// ∂weights = patchesᵀ × ∂sums, and ∂patches = ∂sums × weightsᵀ.
void Conv2d::add_gradients(const Flow& flow, Piece images, float* sums) {
  for (int row = images.first; row < images.end; ++row) {
    const Matrix sum_gradient{flow.output_gradient.row(row), output.pitch};
    for (int panel = 0; panel < panels_.count(); ++panel) {
      const Matrix out = panels_.matrix(sums, panel);
      multiply(ByOffsets{flow.input.row(row), patches_.numbers.data(), patches_.positions.data()},
               {panels_.depth, output.shape.pixels(), panels_.width(panel),
                sum_gradient.from(0, panel * Panels::full_width), out, out});
    }
    if (flow.input_gradient.data == nullptr) continue;
    patches_.add_product(sum_gradient, panels_.columns, turned_weights(),
                         flow.input_gradient.row(row));
  }
}

void Conv2d::sum_groups(const Pass& pass, Matrix sums, int groups) const {
  sum_rows(sums, groups, panels_.size(), nullptr, pass.gradients + weights().offset);
}

}  // namespace netling
