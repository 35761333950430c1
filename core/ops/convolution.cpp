#include "ops/convolution.h"

#include <algorithm>
#include <cassert>

#include "compute/product.h"

namespace netling::ops {

Convolution::Convolution(Layout input, int filters, Window kernel, int groups)
    : Operation(input, Layout::aligned(kernel.over(input.shape, filters))),
      kernel_(kernel),
      groups_(groups),
      panels_{input.shape.channels / groups * kernel.size * kernel.size, filters} {
  assert(input.shape.channels % groups == 0 && filters % groups == 0);
  assert(groups == 1 || input == Layout::aligned(input.shape));
}

void Convolution::describe(const Attributes& attributes) const {
  kernel_.describe(attributes);
  attributes.set("groups", groups_);
}

/// In whole cache lines.
int Convolution::partial_size() const { return divide_up(output.pitch + gradient_size(), 16) * 16; }

int Convolution::most_parts() const {
  constexpr int most_partial_floats = 1 << 22;
  return std::clamp(most_partial_floats / partial_size(), 1, 16);
}

int Convolution::images_in_part(int rows) const {
  return std::max(divide_up(rows, most_parts()), least_images());
}

void Convolution::reserve_sums(Sums& sums, const Room& room) const {
  if (!room.has_backward) return;
  const int parts = std::min(most_parts(), divide_up(room.rows, least_images()));
  sums.partial.resize(static_cast<std::size_t>(parts) * partial_size());
}

std::vector<int> Convolution::positions() const {
  std::vector<int> all;
  for (int y = 0; y < output.shape.height; ++y) {
    for (int x = 0; x < output.shape.width; ++x) all.push_back(position(y, x));
  }
  return all;
}

std::vector<int> Convolution::patch_numbers(int channels) const {
  std::vector<int> numbers;
  for (int channel = 0; channel < channels; ++channel) {
    for (int y = 0; y < kernel_.size; ++y) {
      for (int x = 0; x < kernel_.size; ++x) numbers.push_back(input.at(y, x) + channel);
    }
  }
  return numbers;
}

void Convolution::activate(const Flow& flow, int image, int first, int count) const {
  if (flow.output_activation == nullptr) return;
  float* const sums = flow.output.block(image, 1, first * output.pitch, count * output.pitch).data;
  flow.output_activation->forward(sums, sums, count * output.pitch);
}

void Convolution::backward(const Pass& pass, const Flow& flow) const {
  const Matrix& input_gradient = flow.input_gradient();
  if (!input_gradient.empty()) transpose_weights(flow);
  const int size = images_in_part(pass.rows);
  const int parts = divide_up(pass.rows, size);
  const Matrix partial = as_matrix(flow.state<Sums>().partial, partial_size());
  pass.pool->run({.parts = parts, .count = 1, .cost = pass.rows * cost()}, [&](Piece images) {
    images.first = images.part * size;
    images.end = std::min(images.first + size, pass.rows);
    float* const sums = partial.row(images.part);
    std::fill_n(sums, partial.stride, 0.0F);
    for (int row = images.first; row < images.end; ++row) {
      if (!input_gradient.empty())
        std::fill_n(input_gradient.row(row), input_gradient.stride, 0.0F);
      sum_rows({flow.output_gradient.row(row), output.pitch}, output.shape.pixels(), output.pitch,
               sums, sums);
    }
    add_gradients(flow, images, sums + output.pitch);
    if (flow.input_activation == nullptr) return;
    flow.input_activation->backward_in_place(flow.input().block(images.first, images.count()),
                                             input_gradient.block(images.first, images.count()),
                                             images.count(), input_gradient.stride);
  });

  float* const total = partial.row(0);
  pass.pool->run({1, partial.stride, 512, element_cost * parts * partial.stride}, [&](Piece piece) {
    sum_rows(partial.block(0, parts, piece.first, piece.count()), parts, piece.count(), nullptr,
             total + piece.first);
  });
  std::copy_n(total, output.pitch, flow.gradients[1].data());
  set_weight_gradient(flow, total + output.pitch);
}

void Convolution::set_weight_gradient(const Flow& flow, float* total) const {
  std::copy_n(total, panels_.size(), flow.gradients[0].data());
}

}  // namespace netling::ops
