#include "compute/narrow.h"

#include <array>

#include "compute/kernel.h"

namespace netling {
namespace {

// `Vecs` is the layer's width in vectors, and so also the stride of its weights and its sums.

template <int Vecs>
[[gnu::always_inline]] inline void forward_tiles(Narrow layer, int rows, Strided inputs,
                                                 float* sums) {
  constexpr int width = Vecs * lanes;
  const float* const weights = layer.weights;
  for (int first = 0; first < rows; first += lanes) {
    multiply_tile<lanes, Vecs>(
        layer.inputs, [&](int row, int step) { return inputs.row(first + row)[step]; },
        [&](int step) { return weights + step * width; }, {layer.biases, 0},
        rows_of({sums + first * width, width}));
  }
}

template <int Vecs>
[[gnu::always_inline]] inline void gradient_tiles(Narrow layer, int rows, Strided inputs,
                                                  const float* sum_gradient) {
  constexpr int width = Vecs * lanes;
  const auto right = [&](int step) { return sum_gradient + step * width; };
  int first = 0;
  // A last tile has one more row, for the biases: the weights of an input that is always 1.
  const auto tile = [&]<int Rows, bool last>() __attribute__((always_inline)) {
    const Strided out{layer.weights + first * width, width};
    multiply_tile<Rows + last, Vecs>(
        rows, [&](int row, int step) { return row < Rows ? inputs.row(step)[first + row] : 1; },
        right, from_zero, [&](int row) { return row < Rows ? out.row(row) : layer.biases; });
  };
  for (; first + lanes < layer.inputs; first += lanes) tile.template operator()<lanes, false>();
  switch (layer.inputs - first) {
    case 1:
      return tile.template operator()<1, true>();
    case 2:
      return tile.template operator()<2, true>();
    case 3:
      return tile.template operator()<3, true>();
    default:
      return tile.template operator()<4, true>();
  }
}

/// For `Out` vectors of inputs from `first_input` on.
template <int Vecs, int Out>
[[gnu::always_inline]] inline void input_tiles(Narrow layer, int rows, const float* sum_gradient,
                                               Strided input_gradient, int first_input) {
  constexpr int width = Vecs * lanes;
  std::array<float, width * Out * lanes> transposed;
  for (int vec = 0; vec < Out; ++vec) {
    const int input = first_input + vec * lanes;
    transpose_rows(layer.weights + input * width, layer.inputs - input, width,
                   {transposed.data() + vec * lanes, Out * lanes});
  }
  for (int first = 0; first < rows; first += lanes) {
    multiply_tile<lanes, Out>(
        layer.units, [&](int row, int step) { return sum_gradient[(first + row) * width + step]; },
        [&](int step) { return transposed.data() + step * Out * lanes; }, from_zero,
        [&](int row) { return input_gradient.row(first + row) + first_input; });
  }
}

template <int Vecs>
[[gnu::always_inline]] inline void all_input_tiles(Narrow layer, int rows,
                                                   const float* sum_gradient, Strided out) {
  int input = 0;
  for (; input + lanes < layer.inputs; input += 2 * lanes) {
    input_tiles<Vecs, 2>(layer, rows, sum_gradient, out, input);
  }
  if (input < layer.inputs) input_tiles<Vecs, 1>(layer, rows, sum_gradient, out, input);
}

}  // namespace

void narrow_forward(const Narrow& layer, int rows, const Strided& inputs, const Strided& sums) {
  if (layer.units <= lanes) return forward_tiles<1>(layer, rows, inputs, sums.data);
  forward_tiles<2>(layer, rows, inputs, sums.data);
}

void narrow_weight_gradient(const Narrow& gradients, int rows, const Strided& inputs,
                            const Strided& sum_gradient) {
  if (gradients.units <= lanes)
    return gradient_tiles<1>(gradients, rows, inputs, sum_gradient.data);
  gradient_tiles<2>(gradients, rows, inputs, sum_gradient.data);
}

void narrow_input_gradient(const Narrow& layer, int rows, const Strided& sum_gradient,
                           const Strided& input_gradient) {
  if (layer.units <= lanes) {
    return all_input_tiles<1>(layer, rows, sum_gradient.data, input_gradient);
  }
  all_input_tiles<2>(layer, rows, sum_gradient.data, input_gradient);
}

}  // namespace netling
