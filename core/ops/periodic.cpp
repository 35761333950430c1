#include <algorithm>
#include <cassert>
#include <numbers>

#include "compute/maths.h"
#include "ops/number_embedding.h"

namespace netling::ops {
namespace {

class Periodic final : public NumberEmbedding {
 public:
  Periodic(Layout list, std::span<const NumberInput> numbers, int waves)
      : NumberEmbedding(list, numbers), waves_(waves) {
    assert(waves == padded(waves));
    for (const NumberInput& number : numbers) {
      lows_.push_back(number.knots.front());
      highs_.push_back(number.knots.back());
    }
  }

  [[nodiscard]] std::string_view kind() const override { return "periodic"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("places", places());
    attributes.set("lows", lows_);
    attributes.set("highs", highs_);
    attributes.set("waves", waves_);
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    pass.pool->run({.count = pass.rows, .cost = cost(pass)}, [&](Piece rows) {
      copy_list(flow, rows);
      for (int number = 0; number < count(); ++number) sum_waves(pass, flow, number, rows);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    assert(flow.input_gradient().empty());
    pass.pool->run({.count = count(), .cost = 2 * cost(pass)}, [&](Piece numbers) {
      for (int number = numbers.first; number < numbers.end; ++number) {
        for (int wave = 0; wave < waves_; wave += lanes) {
          find_gradients(pass, flow, number, number * waves_ + wave);
        }
      }
    });
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  using Vec = simd::Vec;
  /// Four waves' weights, or their gradients: a vector for each wave.
  using Square = std::array<Vec, lanes>;
  enum Name : std::uint8_t { weights, frequencies, phases };

  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return element_cost * 4 * waves_ * pass.rows * count();
  }

  static Square weights_of(const Flow& flow, int first_wave) {
    Square square;
    std::memcpy(square.data(), &flow.parameters[weights][first_wave * embedding_width],
                sizeof square);
    return square;
  }

  static Vec weighted(const Square& square, Vec by) {
    return (by[0] * square[0] + by[1] * square[1]) + (by[2] * square[2] + by[3] * square[3]);
  }

  [[gnu::noinline]] void sum_waves(const Pass& pass, const Flow& flow, int number,
                                   Piece rows) const {
    const Strided values = values_of(pass, flow, number);
    const Strided to = embedding_of(pass, flow.output, number);
    const Vec low = simd::splat(lows_[number]);
    const Vec high = simd::splat(highs_[number]);
    for (int row = rows.first; row < rows.end; ++row) simd::store(to.row(row), Vec{});
    for (int wave = number * waves_; wave < (number + 1) * waves_; wave += lanes) {
      const Vec frequency = simd::load(&flow.parameters[frequencies][wave]);
      const Vec phase = simd::load(&flow.parameters[phases][wave]);
      const Square square = weights_of(flow, wave);
      for (int row = rows.first; row < rows.end; ++row) {
        const Vec value = simd::min(simd::max(simd::splat(*values.row(row)), low), high);
        const Vec cosines = simd::cos_of_turns(frequency * value + phase);
        simd::store(to.row(row), simd::load(to.row(row)) + weighted(square, cosines));
      }
    }
  }

  /// For four waves from `wave` on. Their cosines cost less to work out again than to keep.
  [[gnu::noinline]] void find_gradients(const Pass& pass, const Flow& flow, int number,
                                        int wave) const {
    const Strided values = values_of(pass, flow, number);
    const Strided given = embedding_of(pass, flow.output_gradient, number);
    const Vec low = simd::splat(lows_[number]);
    const Vec high = simd::splat(highs_[number]);
    const Vec frequency = simd::load(&flow.parameters[frequencies][wave]);
    const Vec phase = simd::load(&flow.parameters[phases][wave]);
    const Square square = weights_of(flow, wave);
    const Square by_output = simd::transpose(square[0], square[1], square[2], square[3]);
    Square weight_sums{};
    Vec frequency_sum{};
    Vec phase_sum{};
    for (int row = 0; row < pass.rows; ++row) {
      const Vec value = simd::min(simd::max(simd::splat(*values.row(row)), low), high);
      const Vec turns = frequency * value + phase;
      const Vec gradient = simd::load(given.row(row));
      const Vec cosines = simd::cos_of_turns(turns);
      for (int lane = 0; lane < lanes; ++lane) weight_sums[lane] += cosines[lane] * gradient;
      // −sin is the cosine a quarter of a turn on.
      const Vec by_angle = weighted(by_output, gradient) * simd::cos_of_turns(turns + 0.25F);
      frequency_sum += by_angle * value;
      phase_sum += by_angle;
    }
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    std::memcpy(&flow.gradients[weights][wave * embedding_width], weight_sums.data(),
                sizeof weight_sums);
    simd::store(&flow.gradients[frequencies][wave], turn * frequency_sum);
    simd::store(&flow.gradients[phases][wave], turn * phase_sum);
  }

  int waves_;
  std::vector<float> lows_;
  std::vector<float> highs_;
};

}  // namespace

Operation::Shared periodic(Layout list, std::span<const NumberInput> numbers, int waves) {
  return std::make_shared<Periodic>(list, numbers, waves);
}

}  // namespace netling::ops
