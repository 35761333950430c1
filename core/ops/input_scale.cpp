#include "ops/input_scale.h"

#include <vector>

#include "compute/maths.h"

namespace netling::ops {
namespace {

class InputScale final : public Operation {
 public:
  InputScale(Layout list, std::span<const NumberInput> numbers)
      : Operation(list, list), scalings_(list.pitch / lanes) {
    for (const NumberInput& number : numbers) {
      numbers_.places.push_back(number.place);
      numbers_.medians.push_back(number.median);
      numbers_.spreads.push_back(number.spread);
      Scalings& four = scalings_[number.place / lanes];
      const int lane = number.place % lanes;
      four.center[lane] = number.median;
      four.factor[lane] = 1 / number.spread;
      four.is_number[lane] = -1;
    }
  }

  [[nodiscard]] std::string_view kind() const override { return "inputScale"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("places", numbers_.places);
    attributes.set("medians", numbers_.medians);
    attributes.set("spreads", numbers_.spreads);
    attributes.set("bound", bound);
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run({.count = pass.rows, .cost = cost(pass)}, [&](Piece rows) {
      for (int column = 0; column < input.pitch; column += lanes) {
        scalings_[column / lanes].has_numbers() ? scale<true>(flow, column, rows)
                                                : scale<false>(flow, column, rows);
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run({.count = input.pitch, .grain = 4 * lanes, .cost = cost(pass)}, [&](Piece part) {
      for (int column = part.first; column < part.end; column += lanes) {
        scalings_[column / lanes].has_numbers() ? find_gradients<true>(flow, column, pass.rows)
                                                : find_gradients<false>(flow, column, pass.rows);
      }
    });
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  using Vec = simd::Vec;
  static constexpr float bound = 3;

  struct Scaled {
    Vec value;
    Vec slope;
  };

  /// For one vector of the list.
  struct Scalings {
    Vec center{};
    Vec factor = simd::splat(1);
    simd::Ints is_number{};

    [[nodiscard]] bool has_numbers() const { return simd::lane_bits(is_number) != 0; }

    template <bool HasNumbers>
    [[nodiscard]] Scaled apply(Vec given) const {
      const Vec one = simd::splat(1);
      if constexpr (!HasNumbers) return {given, one};
      // Far beyond the bound, and near enough for its square to be finite.
      const Vec farthest = simd::splat(1e6F);
      const Vec z = simd::min(simd::max((given - center) * factor, -farthest), farthest);
      const Vec shrink = 1 / simd::sqrt(1 + z * z * (1 / (bound * bound)));
      return {is_number ? z * shrink : given, is_number ? factor * shrink * shrink * shrink : one};
    }
  };

  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return element_cost * pass.rows * input.pitch;
  }

  template <bool HasNumbers>
  [[gnu::noinline]] void scale(const Flow& flow, int column, Piece rows) const {
    const Scalings four = scalings_[column / lanes];
    const Vec weight = simd::load(&flow.parameters[0][column]);
    const Strided from = flow.input().block(0, rows.end, column, lanes);
    const Strided to = flow.output.block(0, rows.end, column, lanes);
    for (int row = rows.first; row < rows.end; ++row) {
      simd::store(to.row(row), weight * four.apply<HasNumbers>(simd::load(from.row(row))).value);
    }
  }

  template <bool HasNumbers>
  [[gnu::noinline]] void find_gradients(const Flow& flow, int column, int rows) const {
    const Scalings four = scalings_[column / lanes];
    const Vec weight = simd::load(&flow.parameters[0][column]);
    const Strided from = flow.input().block(0, rows, column, lanes);
    const Strided given = flow.output_gradient.block(0, rows, column, lanes);
    const bool passes_back = !flow.input_gradient().empty();
    const Strided to =
        passes_back ? flow.input_gradient().block(0, rows, column, lanes) : Strided{};
    Vec sum{};
    for (int row = 0; row < rows; ++row) {
      const Scaled scaled = four.apply<HasNumbers>(simd::load(from.row(row)));
      const Vec gradient = simd::load(given.row(row));
      sum += gradient * scaled.value;
      if (passes_back) simd::store(to.row(row), gradient * weight * scaled.slope);
    }
    simd::store(&flow.gradients[0][column], sum);
  }

  struct {
    std::vector<int> places;
    std::vector<float> medians;
    std::vector<float> spreads;
  } numbers_;  // as they were given, for describe()
  std::vector<Scalings> scalings_;
};

}  // namespace

Operation::Shared input_scale(Layout list, std::span<const NumberInput> numbers) {
  return std::make_shared<InputScale>(list, numbers);
}

}  // namespace netling::ops
