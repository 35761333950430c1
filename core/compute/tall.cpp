#include "compute/tall.h"

#include <algorithm>

#include "compute/product.h"

namespace netling {
namespace {

constexpr int block_rows = 48;
constexpr int block_depth = 128;

}  // namespace

void multiply_tall(Strided left, int rows, Weights weights, Strided start, Strided out) {
  const Panels panels = weights.panels;
  for (int row = 0; row < rows; row += block_rows) {
    for (int step = 0; step < panels.depth; step += block_depth) {
      for (int panel = 0; panel < panels.count(); ++panel) {
        const int column = panel * Panels::full_width;
        const Strided before = step > 0 ? out : start;
        multiply(ByRows{left.from(row, step)},
                 {.rows = std::min(block_rows, rows - row),
                  .depth = std::min(block_depth, panels.depth - step),
                  .columns = panels.width(panel),
                  .right = panels.matrix(weights.numbers, panel).from(step),
                  .start = before.data != nullptr ? before.from(row, column) : from_zero,
                  .out = out.from(row, column)});
      }
    }
  }
}

void transpose_panel(Weights weights, int panel, float* to) {
  const Panels panels = transposed(weights.panels);
  transpose(weights.numbers, weights.panels, panel * Panels::full_width, panels.width(panel),
            to + panels.offset(panel));
}

void sum_outer_products(Strided inputs, Strided sums, int rows, Weights gradient, int panel,
                        int first, int end) {
  const Strided out = gradient.panels.matrix(gradient.numbers, panel).from(first);
  for (int row = 0; row < rows; row += block_depth) {
    multiply(ByColumns{inputs.from(row, first)},
             {.rows = end - first,
              .depth = std::min(block_depth, rows - row),
              .columns = gradient.panels.width(panel),
              .right = sums.from(row, panel * Panels::full_width),
              .start = row > 0 ? out : from_zero,
              .out = out});
  }
}

}  // namespace netling
