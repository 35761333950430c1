#include "compute/muon.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/product.h"
#include "compute/update_rules.h"

namespace netling {
namespace {

using simd::Vec;

/// Each iteration is X ← X (a + b A + c A²), with A = XᵀX. These are torch.optim.Muon's.
constexpr int iterations = 5;
constexpr float iteration_a = 3.4445F;
constexpr float iteration_b = -4.7750F;
constexpr float iteration_c = 2.0315F;
constexpr float least_norm = 1e-7F;

/// Makes `gradient` Nesterov's direction, and returns that direction's norm.
[[gnu::noinline]] double find_direction(const Update& given, int offset, float* gradient,
                                        int count) {
  const Update update = given;  // a copy, which the stores cannot alias
  double squares = 0;
  for (int at = 0; at < count; at += lanes) {
    const Vec weight = simd::load(update.parameters + offset + at);
    const Vec penalised =
        simd::load(gradient + at) + update.l2 * weight + update.l1 * simd::sign(weight);
    const Vec along = rules::direction<Update::Rule::nesterov>(update, offset + at, penalised);
    simd::store(gradient + at, along);
    squares += simd::sum(along * along);
  }
  return std::sqrt(squares);
}

void copy_block(Strided from, Strided to, int rows, int columns) {
  for (int row = 0; row < rows; ++row) {
    for (int at = 0; at < columns; at += lanes) {
      simd::store(to.row(row) + at, simd::load(from.row(row) + at));
    }
  }
}

/// Writes `rows` rows as columns, and fills the last vector of each new row with zeros.
void transpose_block(Strided from, Strided to, int rows, int columns) {
  for (int row = 0; row < rows; row += lanes) {
    for (int column = 0; column < columns; column += lanes) {
      const auto at = [&](int index) {
        return row + index < rows ? simd::load(from.row(row + index) + column) : Vec{};
      };
      const auto turned = simd::transpose(at(0), at(1), at(2), at(3));
      for (int lane = 0; lane < std::min(lanes, columns - column); ++lane) {
        simd::store(to.row(column + lane) + row, turned[lane]);
      }
    }
  }
}

/// square = fromᵀ × from. It is symmetric, so little more than half is worked out.
void multiply_by_itself(Strided from, int rows, int columns, Strided square) {
  constexpr int band = 2 * lanes;
  constexpr int most_rows = 128;
  for (int row = 0; row < rows; row += most_rows) {
    for (int column = 0; column < columns; column += band) {
      const int width = std::min(band, columns - column);
      const Strided out = square.from(0, column);
      multiply(ByColumns{from.from(row)}, {column + width, std::min(most_rows, rows - row), width,
                                           from.from(row, column), row > 0 ? out : from_zero, out});
    }
  }
  for (int column = band; column < columns; column += band) {
    transpose_block(square.from(0, column), square.from(column), column,
                    std::min(band, columns - column));
  }
}

/// polynomial = a + b × gram + c × polynomial
void combine(Strided gram, Strided polynomial, int size) {
  for (int row = 0; row < size; ++row) {
    for (int at = 0; at < size; at += lanes) {
      simd::store(polynomial.row(row) + at, iteration_b * simd::load(gram.row(row) + at) +
                                                iteration_c * simd::load(polynomial.row(row) + at));
    }
    polynomial.row(row)[row] += iteration_a;
  }
}

/// to = to × keep + from × factor
void add_scaled(const float* from, float factor, float* to, float keep, int count) {
  for (int at = 0; at < count; at += lanes) {
    simd::store(to + at, simd::load(to + at) * keep + simd::load(from + at) * factor);
  }
}

/// Scales numbers, and sets those to 0 whose products could be denormals.
void scale_down(float* numbers, float factor, int count) {
  for (int at = 0; at < count; at += lanes) {
    const Vec scaled = simd::load(numbers + at) * factor;
    simd::store(numbers + at, simd::keep(~(simd::abs(scaled) < 1e-9F), scaled));
  }
}

}  // namespace

MuonMatrix::MuonMatrix(Panels panels, int offset)
    : panels_(panels),
      offset_(offset),
      long_(std::max(panels.depth, panels.columns)),
      short_(padded(std::min(panels.depth, panels.columns))),
      stride_(spread_stride(short_)),
      memory_(std::size_t{2} * (padded(long_) + short_) * stride_) {}

void MuonMatrix::unpack(float* panels, Strided tall) const {
  for (int panel = 0; panel < panels_.count(); ++panel) {
    const Strided from = panels_.matrix(panels, panel);
    const int column = panel * Panels::full_width;
    if (panels_.depth < panels_.columns) {
      transpose_block(from, tall.from(column), panels_.depth, from.stride);
    } else {
      copy_block(from, tall.from(0, column), panels_.depth, from.stride);
    }
  }
}

void MuonMatrix::pack(Strided tall, float* panels) const {
  for (int panel = 0; panel < panels_.count(); ++panel) {
    const Strided to = panels_.matrix(panels, panel);
    const int column = panel * Panels::full_width;
    if (panels_.depth < panels_.columns) {
      transpose_block(tall.from(column), to, std::min(to.stride, long_ - column), panels_.depth);
    } else {
      copy_block(tall.from(0, column), to, panels_.depth, to.stride);
    }
  }
}

void MuonMatrix::step(const Update& update, float* gradients) {
  float* const direction = gradients + offset_;
  const int count = panels_.size();
  // PyTorch's direction is 1 − β times this one, which matters only beside the least norm.
  const double norm = std::max(find_direction(update, offset_, direction, count),
                               double{least_norm} / (1 - update.beta1));
  scale_down(direction, static_cast<float>(1 / norm), count);

  Strided tall{memory_.data(), stride_};
  Strided next = tall.from(padded(long_));
  const Strided gram = next.from(padded(long_));
  const Strided polynomial = gram.from(short_);
  unpack(direction, tall);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    multiply_by_itself(tall, long_, short_, gram);
    multiply_by_itself(gram, short_, short_, polynomial);
    combine(gram, polynomial, short_);
    for (int column = 0; column < short_; column += 2 * Panels::full_width) {
      multiply(ByRows{tall}, {long_, short_, std::min(2 * Panels::full_width, short_ - column),
                              polynomial.from(0, column), from_zero, next.from(0, column)});
    }
    std::swap(tall, next);
  }
  pack(tall, direction);

  const float widening = static_cast<float>(panels_.columns) / static_cast<float>(panels_.depth);
  add_scaled(direction, -update.rate * std::sqrt(std::max(widening, 1.0F)),
             update.parameters + offset_, update.shrink, count);
  if (update.flushes) rules::flush(update, rules::penalties_of(update), offset_, count);
}

}  // namespace netling
