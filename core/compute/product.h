#pragma once

#include "compute/matrix.h"
#include "compute/nonzeros.h"

namespace netling {

/// out = start + left × right, all but the left operand, which comes in several forms.
struct Product {
  int rows = 0;
  int depth = 0;
  int columns = 0;  ///< Whole vectors, and with lists at most a panel.
  Strided right;    ///< [depth][columns]
  Strided start;    ///< Biases with a stride of 0, `out` itself to add to it, or from_zero.
  Strided out;      ///< [rows][columns]

  [[nodiscard]] Strided start_from(int row, int column) const {
    return start.data == nullptr ? from_zero : start.from(row, column);
  }
};

/// A left operand stored as [rows][depth].
struct ByRows {
  Strided matrix;
  [[nodiscard]] const float* row(int index) const { return matrix.row(index); }
  [[nodiscard]] static int step(int index) { return index; }
};

/// A left operand stored as [depth][rows]: a transpose, without the copy.
struct ByColumns {
  Strided matrix;
  [[nodiscard]] const float* row(int index) const { return matrix.data + index; }
  [[nodiscard]] int step(int index) const { return index * matrix.stride; }
};

/// A left operand whose number (row, step) is at `data[rows[row] + steps[step]]`: the patches of
/// an image, without the copy.
struct ByOffsets {
  const float* data = nullptr;
  const int* rows = nullptr;
  const int* steps = nullptr;
  [[nodiscard]] const float* row(int index) const { return data + rows[index]; }
  [[nodiscard]] int step(int index) const { return steps[index]; }
};

/// How many columns one instruction of the next three works on.
int dense_lanes();

void multiply(const ByRows& left, const Product& product);
void multiply(const ByColumns& left, const Product& product);
void multiply(const ByOffsets& left, const Product& product);

/// The same with zeros skipped: the left operand is a list for each row.
void multiply(const Nonzeros::Lists& left, const Product& product);

/// Writes `width` rows of `weights`, from `first` on, as the columns of `out`, which is
/// [padded(panels.columns)][width]. Rows past the last are zeros. `width` is whole vectors.
void transpose(const float* weights, Panels panels, int first, int width, float* out);

/// sums[column] = start[column] + the sum of that column. `columns` is whole vectors, and `start`
/// may be null or `sums` itself.
void sum_rows(Strided matrix, int rows, int columns, float* start, float* sums);

/// sums = first + second, on `count` floats in whole vectors. `sums` may be `second` itself.
inline void add_vectors(float* first, float* second, float* sums, int count) {
  sum_rows({first, count}, 1, count, second, sums);
}

}  // namespace netling
