#include "compute/product.h"

#include <doctest/doctest.h>

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <vector>

#include "common/random.h"
#include "compute/narrow.h"
#include "compute/patches.h"

using namespace netling;

namespace {

/// A matrix with room for whole vectors both ways, and Eigen's view of the part that counts.
struct Operand {
  Operand(int rows, int columns, Random& random, float density = 1)
      : rows(rows), columns(columns), numbers(std::size_t{1} * padded(rows) * padded(columns)) {
    for (float& number : numbers) number = random.uniform() < density ? random.uniform(-1, 1) : 0;
  }

  Strided matrix() { return {numbers.data(), padded(columns)}; }

  Eigen::MatrixXd exact() {
    Eigen::MatrixXd copy(rows, columns);
    for (int at = 0; at < rows * columns; ++at) {
      copy(at / columns, at % columns) = matrix().row(at / columns)[at % columns];
    }
    return copy;
  }

  int rows;
  int columns;
  Buffer numbers;
};

/// Each of `depth` additions, of terms under 1, rounds by about a float's epsilon at most.
bool is_near(Operand& actual, const Eigen::MatrixXd& expected, int depth) {
  return (actual.exact() - expected).cwiseAbs().maxCoeff() <= 2e-7 * (depth + 1);
}

}  // namespace

TEST_CASE("the kernel matches Eigen's product below, at and above the tile size") {
  Random random(1);
  for (const int rows : {1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 25}) {
    for (const int columns : {4, 8, 12, 16, 20, 24, 28, 32}) {
      const int depth = 1 + static_cast<int>(random.below(70));
      CAPTURE(rows);
      CAPTURE(columns);
      CAPTURE(depth);
      Operand left(rows, depth, random, 0.6F);
      Operand right(depth, columns, random);
      Operand start(rows, columns, random);
      const Eigen::MatrixXd expected = start.exact() + left.exact() * right.exact();
      const auto product_with = [&](const auto& operand) {
        Operand out = start;
        multiply(operand, {rows, depth, columns, right.matrix(), out.matrix(), out.matrix()});
        return out;
      };

      Operand by_rows = product_with(ByRows{left.matrix()});
      CHECK(is_near(by_rows, expected, depth));

      // Every other form of the left operand gives the same bits, and writes no other row.
      Operand transposed(depth, rows, random);
      for (int at = 0; at < rows * depth; ++at) {
        transposed.matrix().row(at % depth)[at / depth] = left.matrix().row(at / depth)[at % depth];
      }
      CHECK(product_with(ByColumns{transposed.matrix()}).numbers == by_rows.numbers);

      std::vector<int> row_offsets(rows);
      std::vector<int> step_offsets(depth);
      std::iota(row_offsets.begin(), row_offsets.end(), 0);
      for (int step = 0; step < depth; ++step) step_offsets[step] = step * padded(rows);
      CHECK(product_with(
                ByOffsets{transposed.numbers.data(), row_offsets.data(), step_offsets.data()})
                .numbers == by_rows.numbers);

      Nonzeros lists;
      lists.reserve(rows, depth);
      lists.list_rows(left.matrix(), rows, depth);
      CHECK(product_with(lists.from(0)).numbers == by_rows.numbers);

      Nonzeros transposed_lists;
      transposed_lists.reserve(depth, rows);
      transposed_lists.list_rows(transposed.matrix(), depth, rows);
      lists.list_columns(transposed_lists.from(0), depth, rows);
      CHECK(product_with(lists.from(0)).numbers == by_rows.numbers);

      lists = {};
      lists.reserve(rows, depth);
      lists.list_columns(transposed.matrix(), depth, 0, rows);
      CHECK(product_with(lists.from(0)).numbers == by_rows.numbers);
    }
  }
}

TEST_CASE("a narrow layer's three products match Eigen's") {
  Random random(2);
  for (const int inputs : {1, 2, 3, 4, 5, 8, 9, 14, Narrow::most_inputs}) {
    for (const int units : {1, 4, 5, Narrow::most_units}) {
      const int rows = 1 + static_cast<int>(random.below(14));
      CAPTURE(inputs);
      CAPTURE(units);
      CAPTURE(rows);
      const auto layer_in = [&](Operand& numbers) {
        return Narrow{inputs, units, numbers.matrix().row(0), numbers.matrix().row(inputs)};
      };
      Operand block(inputs + 1, units, random);  // the biases are its last row
      Operand values(rows, inputs, random);
      Operand sums(rows, units, random);
      Eigen::MatrixXd with_ones = Eigen::MatrixXd::Ones(rows, inputs + 1);
      with_ones.leftCols(inputs) = values.exact();

      narrow_forward(layer_in(block), rows, values.matrix(), sums.matrix());
      CHECK(is_near(sums, with_ones * block.exact(), inputs));

      Operand gradient(rows, units, random);
      Operand by_block = block;
      narrow_weight_gradient(layer_in(by_block), rows, values.matrix(), gradient.matrix());
      CHECK(is_near(by_block, with_ones.transpose() * gradient.exact(), rows));

      narrow_input_gradient(layer_in(block), rows, gradient.matrix(), values.matrix());
      CHECK(is_near(values, gradient.exact() * block.exact().topRows(inputs).transpose(), units));
      for (int column = inputs; column < padded(inputs); ++column)
        CHECK(values.numbers[column] == 0);
    }
  }
}

TEST_CASE("patches' gradients match Eigen's, with and without skipping zeros") {
  // Patches of two rows of 20 numbers, in an image that is one row of 90; many overlap.
  constexpr int filters = 6;
  constexpr int patch = 40;
  const Patches patches{
      .runs = 2, .run = 20, .image_stride = 28, .positions = {0, 4, 8, 28, 32}, .numbers = {}};
  Random random(4);
  Operand image(1, 90, random);
  Operand weights(filters, patch, random);
  Operand sum_gradient(5, filters, random, 0.4F);
  for (int row = 0; row < 5; ++row) std::fill_n(sum_gradient.matrix().row(row) + filters, 2, 0.0F);

  const Eigen::MatrixXd by_patch = sum_gradient.exact() * weights.exact();
  Eigen::MatrixXd copied(5, patch);
  Eigen::MatrixXd by_pixel = Eigen::MatrixXd::Zero(1, 90);
  for (int at = 0; at < 5 * patch; ++at) {
    const int pixel = patches.positions[at / patch] + at % patch / 20 * 28 + at % 20;
    copied(at / patch, at % patch) = image.numbers[pixel];
    by_pixel(pixel) += by_patch(at / patch, at % patch);
  }

  Operand dense(1, 90, random, 0);
  patches.add_product(sum_gradient.matrix(), filters, weights.matrix(), dense.numbers.data());
  CHECK(is_near(dense, by_pixel, 5 * filters));

  Nonzeros lists;
  lists.reserve(filters, 5);
  for (int filter = 0; filter < filters; ++filter) {
    lists.list_by(filter, [&](auto offer) {
      for (int at = 0; at < 5; ++at)
        offer(patches.positions[at], sum_gradient.matrix().row(at)[filter]);
    });
  }
  Operand listed(1, 90, random, 0);
  Operand by_weight(filters, patch, random, 0);
  patches.add_listed(lists.from(0), filters, image.numbers.data(), by_weight.matrix(),
                     weights.matrix(), listed.numbers.data());
  CHECK(is_near(listed, by_pixel, 5 * filters));
  CHECK(is_near(by_weight, sum_gradient.exact().transpose() * copied, 5));
}

TEST_CASE("transposing panels gives zeros past the last row") {
  const Panels panels{37, 70};
  Buffer weights(panels.size());
  for (int at = 0; at < 37 * 70; ++at) {
    weights[panels.index(at / 70, at % 70)] = static_cast<float>(at + 1);
  }
  Buffer transposed(std::size_t{8} * padded(70), -1);
  transpose(weights.data(), panels, 32, 8, transposed.data());
  Buffer expected(transposed.size());
  for (int at = 32 * 70; at < 37 * 70; ++at) {
    expected[at % 70 * 8 + at / 70 - 32] = static_cast<float>(at + 1);
  }
  CHECK(transposed == expected);
}

TEST_CASE("density counts the numbers that are not zero, and not the padding") {
  Buffer numbers(std::size_t{2} * 72, 0);
  for (const int at : {0, 63, 64, 69, 70, 71, 72, 141, 142}) numbers[at] = 1;
  CHECK(density({numbers.data(), 72}, 2, 70) == doctest::Approx(6.0 / 140));
}
