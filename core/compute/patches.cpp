#include "compute/patches.h"

#include <algorithm>
#include <array>

#include "compute/kernel.h"
#include "compute/product.h"

namespace netling {
namespace {

/// Of a patch, in one tile.
constexpr int most_vectors = 10;

/// sums += Σ value × patch, on `Vecs` vectors of each listed patch.
template <int Vecs, int Length>
[[gnu::noinline]] void add_patches(Nonzeros::List list, Runs<Length> images, float* sums) {
  const auto as_runs = [&](auto patch) { return Runs<Length>{patch, images.stride}; };
  store_tile<1, Vecs>(sum_listed<Vecs>(list, {images.data, 1}, {sums}, as_runs), rows_of({sums}));
}

/// patch += value × weights, on the same vectors.
template <int Vecs, int Length>
[[gnu::noinline]] void add_to_patches(Nonzeros::List list, const float* weights,
                                      Runs<Length> images) {
  std::array<simd::Vec, Vecs> factors;
  for (int vec = 0; vec < Vecs; ++vec) factors[vec] = simd::load(weights + vec * lanes);
  ListedRows patches(list, {images.data, 1});
  for (const Nonzeros::Entry& entry : list) {
    const Runs<Length> patch{patches.row(&entry), images.stride};
    const simd::Vec value = simd::splat(patches.value());
#pragma GCC unroll 10
    for (int vec = 0; vec < Vecs; ++vec) {
      float* const to = vector_at(patch, vec);
      simd::store(to, simd::multiply_add(value, factors[vec], simd::load(to)));
    }
  }
}

/// The size of the fewest equal parts, of at most `most`, that cover `count`.
int even_part(int count, int most) { return divide_up(count, divide_up(count, most)); }

}  // namespace

void Patches::add_product(Strided sum_gradient, int filters, Strided transposed_weights,
                          float* image_gradient) const {
  constexpr int most_rows = 48;
  alignas(64) std::array<float, most_rows * Panels::full_width> tile;
  for (int first = 0; first < std::ssize(positions); first += most_rows) {
    const int rows = std::min(most_rows, static_cast<int>(positions.size()) - first);
    const int* const corners = &positions[first];
    for (int column = 0; column < transposed_weights.stride; column += Panels::full_width) {
      const int width = std::min(Panels::full_width, transposed_weights.stride - column);
      multiply(ByRows{sum_gradient.from(first)}, {rows,
                                                  filters,
                                                  width,
                                                  transposed_weights.from(0, column),
                                                  from_zero,
                                                  {tile.data(), width}});
      for (int at = 0; at < width; at += lanes) {
        float* const base =
            image_gradient + (column + at) / run * image_stride + (column + at) % run;
        for (int row = 0; row < rows; ++row) {
          float* const target = base + corners[row];
          simd::store(target, simd::load(target) + simd::load(&tile[row * width + at]));
        }
      }
    }
  }
}

void Patches::add_listed(Nonzeros::Lists sum_gradient, int filters, float* images,
                         Strided transposed_gradient, Strided transposed_weights,
                         float* image_gradients) const {
  // A tile is a part of a long run, or several short ones.
  const int length = even_part(run / lanes, most_vectors);
  const int height = even_part(runs, most_vectors / length);
  for (int y = 0; y < runs; y += height) {
    for (int x = 0; x < run; x += length * lanes) {
      const int in_image = y * image_stride + x;
      const int in_patch = y * run + x;
      with_constant<most_vectors>(std::min(length, (run - x) / lanes), [&]<int Length>() {
        with_constant<most_vectors / Length>(std::min(height, runs - y), [&]<int Height>() {
          for (int filter = 0; filter < filters; ++filter) {
            const Nonzeros::List list = sum_gradient[filter];
            add_patches<Height * Length, Length>(list, {images + in_image, image_stride},
                                                 transposed_gradient.row(filter) + in_patch);
            if (image_gradients == nullptr) continue;
            add_to_patches<Height * Length, Length>(list, transposed_weights.row(filter) + in_patch,
                                                    {image_gradients + in_image, image_stride});
          }
        });
      });
    }
  }
}

}  // namespace netling
