#include <algorithm>
#include <cassert>
#include <cmath>

#include "compute/simd.h"
#include "ops/number_embedding.h"

namespace netling::ops {
namespace {

int knot_row_length(std::span<const NumberInput> numbers) {
  std::size_t most = 0;
  for (const NumberInput& number : numbers) most = std::max(most, number.knots.size());
  return padded(static_cast<int>(most));
}

/// Running sums of a number's weights give its embedding at each knot, once for each pass. A row
/// then costs a search and one interpolation, however many bins there are.
class PiecewiseLinear final : public NumberEmbedding {
 public:
  PiecewiseLinear(Layout list, std::span<const NumberInput> numbers)
      : NumberEmbedding(list, numbers), length_(knot_row_length(numbers)) {
    for (const NumberInput& number : numbers) {
      bins_.push_back(static_cast<int>(number.knots.size()) - 1);
    }
  }

  [[nodiscard]] std::string_view kind() const override { return "piecewiseLinear"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("places", places());
    attributes.set("bins", bins_);
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    assert(!room.passes_back);
    auto state = std::make_unique<State>();
    state->at_knots.resize(static_cast<std::size_t>(count()) * length_ * embedding_width);
    state->positions.resize(static_cast<std::size_t>(count()) * room.rows);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    for (int number = 0; number < count(); ++number) sum_weights(flow, number);
    pass.pool->run({.count = pass.rows, .cost = cost(pass)}, [&](Piece rows) {
      copy_list(flow, rows);
      for (int number = 0; number < count(); ++number) interpolate(pass, flow, number, rows);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run({.count = count(), .cost = cost(pass)}, [&](Piece numbers) {
      for (int number = numbers.first; number < numbers.end; ++number) {
        find_gradient(pass, flow, number);
      }
    });
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  using Vec = simd::Vec;
  enum Name : std::uint8_t { weights, knots };

  struct Position {
    int bin = 0;
    float fill = 0;
  };

  struct State final : Workspace {
    Buffer at_knots;  // [numbers][knots][width]: the embedding, and then its gradient
    std::vector<Position> positions;  // [numbers][rows]
  };

  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return element_cost * 4 * embedding_width * pass.rows * count();
  }
  [[nodiscard]] float gain(int number) const {
    return 1 / std::sqrt(static_cast<float>(bins_[number]));
  }
  [[nodiscard]] Strided at_knots(const Flow& flow, int number) const {
    return Strided{flow.state<State>().at_knots.data(), embedding_width}.from(number * length_);
  }
  [[nodiscard]] Strided by_bin(std::span<float> all, int number) const {
    return Strided{all.data(), embedding_width}.from(number * (length_ - 1));
  }
  [[nodiscard]] const float* knots_of(const Flow& flow, int number) const {
    return &flow.parameters[knots][static_cast<std::size_t>(number) * length_];
  }

  /// Counts the knots up to `value`, which unlike a binary search has no branch to mispredict.
  static Position locate(const float* knots, int bins, float value) {
    simd::Ints passed{};
    for (int at = 0; at < bins; at += lanes) passed -= simd::load(knots + at) <= value;
    const int bin = std::clamp(passed[0] + passed[1] + passed[2] + passed[3] - 1, 0, bins - 1);
    const Vec fill = simd::splat((value - knots[bin]) / (knots[bin + 1] - knots[bin]));
    return {bin, simd::min(simd::max(fill, Vec{}), simd::splat(1))[0]};
  }

  static Vec read(Strided table, Position at) {
    const Vec low = simd::load(table.row(at.bin));
    return low + at.fill * (simd::load(table.row(at.bin + 1)) - low);
  }

  /// The reverse of read().
  static void add(Strided table, Position at, Vec gradient) {
    float* const low = table.row(at.bin);
    float* const high = table.row(at.bin + 1);
    simd::store(low, simd::load(low) + (1 - at.fill) * gradient);
    simd::store(high, simd::load(high) + at.fill * gradient);
  }

  void sum_weights(const Flow& flow, int number) const {
    const Strided table = at_knots(flow, number);
    const Strided slopes = by_bin(flow.parameters[weights], number);
    const float factor = gain(number);
    Vec sum{};
    simd::store(table.row(0), sum);
    for (int bin = 0; bin < bins_[number]; ++bin) {
      simd::store(table.row(bin + 1), sum += factor * simd::load(slopes.row(bin)));
    }
  }

  [[gnu::noinline]] void interpolate(const Pass& pass, const Flow& flow, int number,
                                     Piece rows) const {
    const Strided table = at_knots(flow, number);
    const Strided values = values_of(pass, flow, number);
    const Strided to = embedding_of(pass, flow.output, number);
    const float* const own_knots = knots_of(flow, number);
    const int bins = bins_[number];
    Position* const positions = flow.state<State>().positions.data() + number * pass.rows;
    const Vec at_zero = read(table, locate(own_knots, bins, 0));
    for (int row = rows.first; row < rows.end; ++row) {
      const Position at = positions[row] = locate(own_knots, bins, *values.row(row));
      simd::store(to.row(row), read(table, at) - at_zero);
    }
  }

  [[gnu::noinline]] void find_gradient(const Pass& pass, const Flow& flow, int number) const {
    const Strided table = at_knots(flow, number);
    const Strided given = embedding_of(pass, flow.output_gradient, number);
    const int bins = bins_[number];
    const Position* const positions = flow.state<State>().positions.data() + number * pass.rows;
    std::fill_n(table.data, (bins + 1) * embedding_width, 0.0F);
    Vec total{};
    for (int row = 0; row < pass.rows; ++row) {
      const Vec gradient = simd::load(given.row(row));
      add(table, positions[row], gradient);
      total += gradient;
    }
    const Position zero = locate(knots_of(flow, number), bins, 0);
    add(table, zero, -total);

    // A bin's weight raises the knots above it. Below the bin of 0 it is as if it lowered those
    // under it, and so a bin that no row reaches has a gradient of exactly 0, not of rounding
    // errors that Adam would follow.
    const Strided to = by_bin(flow.gradients[weights], number);
    const float factor = gain(number);
    Vec sum{};
    for (int bin = 0; bin < zero.bin; ++bin) {
      simd::store(to.row(bin), factor * (sum -= simd::load(table.row(bin))));
    }
    sum = Vec{};
    for (int bin = length_ - 2; bin >= zero.bin; --bin) {
      if (bin < bins) sum += simd::load(table.row(bin + 1));
      simd::store(to.row(bin), factor * sum);
    }
  }

  int length_;  // of a row of knots
  std::vector<int> bins_;
};

}  // namespace

std::vector<float> knot_table(std::span<const NumberInput> numbers) {
  const std::size_t length = knot_row_length(numbers);
  std::vector<float> table;
  for (const NumberInput& number : numbers) {
    table.insert(table.end(), number.knots.begin(), number.knots.end());
    table.insert(table.end(), length - number.knots.size(), number.knots.back());
  }
  return table;
}

Operation::Shared piecewise_linear(Layout list, std::span<const NumberInput> numbers) {
  return std::make_shared<PiecewiseLinear>(list, numbers);
}

}  // namespace netling::ops
