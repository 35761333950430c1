#include "ops/layer_norm.h"

#include <array>
#include <cassert>
#include <cmath>

#include "compute/simd.h"

namespace netling::ops {
namespace {

class LayerNorm final : public Operation {
 public:
  /// Without `centres`, the mean is taken to be 0.
  LayerNorm(Layout layout, double epsilon, bool centres)
      : Operation(layout, layout), epsilon_(static_cast<float>(epsilon)), centres_(centres) {
    assert(layout == Layout::aligned(layout.shape));
  }

  [[nodiscard]] std::string_view kind() const override {
    return centres_ ? "layerNorm" : "rmsNorm";
  }
  void describe(const Attributes& attributes) const override {
    attributes.set("epsilon", epsilon_);
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->spreads.resize(static_cast<std::size_t>(room.rows) * input.shape.pixels());
    for (const Name name : {weight, bias}) {
      const std::span<const float> learned = room.flow->parameters[name];
      if (learned.empty()) state->constants[name].assign(input.pitch, name == weight ? 1 : 0);
      state->parameters[name] = learned.empty() ? state->constants[name].data() : learned.data();
    }
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_pixel(pass, [&](int row, int pixel) {
      const float* const from = numbers(flow.input(), row, pixel);
      float* const to = numbers(flow.output, row, pixel);
      const float mean = centres_ ? mean_of([=](int at) { return simd::load(from + at); }) : 0;
      const float variance = mean_of([=](int at) {
        const Vec distance = simd::load(from + at) - mean;
        return distance * distance;
      });
      const Spread spread =
          spread_of(flow, row, pixel) = {mean, 1 / std::sqrt(variance + epsilon_)};
      const auto [weights, biases] = flow.state<State>().parameters;
      for (int at = 0, end = input.pitch; at < end; at += lanes) {
        simd::store(to + at, spread.normalise(from + at) * simd::load(weights + at) +
                                 simd::load(biases + at));
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    if (flow.learns) find_parameter_gradients(pass, flow);
    if (!flow.input_gradient().empty()) find_input_gradient(pass, flow);
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  using Vec = simd::Vec;
  enum Name : std::uint8_t { weight, bias };

  /// Of one list, or of one pixel's channels.
  struct Spread {
    float mean = 0;
    float inverse_deviation = 0;

    [[nodiscard]] Vec normalise(const float* from) const {
      return (simd::load(from) - mean) * inverse_deviation;
    }
  };

  struct State final : Workspace {
    std::vector<Spread> spreads;      // [rows][pixels]
    std::array<Buffer, 2> constants;  // that stand in for absent parameters
    std::array<const float*, 2> parameters{};
  };

  /// With n the normalised input, and g the output's gradient times the weight:
  /// ∂input = (g − mean(g) − n × mean(g n)) / deviation.
  void find_input_gradient(const Pass& pass, const Flow& flow) const {
    each_pixel(pass, [&](int row, int pixel) {
      const Spread spread = spread_of(flow, row, pixel);
      const float* const from = numbers(flow.input(), row, pixel);
      const auto gradient = [weights = flow.state<State>().parameters[weight],
                             given = numbers(flow.output_gradient, row, pixel)](int at) {
        return simd::load(given + at) * simd::load(weights + at);
      };
      const float shift = centres_ ? mean_of(gradient) : 0;
      const float tilt =
          mean_of([&](int at) { return gradient(at) * spread.normalise(from + at); });
      float* const to = numbers(flow.input_gradient(), row, pixel);
      const int last = input.pitch - lanes;
      for (int at = 0; at <= last; at += lanes) {
        const Vec centred = gradient(at) - shift - spread.normalise(from + at) * tilt;
        simd::store(to + at, centred * spread.inverse_deviation);
      }
      simd::store(to + last, without_padding(last, simd::load(to + last)));
    });
  }

  /// Threads take whole cache lines of channels, so that each sum has one order. Each example is
  /// summed first, which keeps the rounding of a large batch small.
  void find_parameter_gradients(const Pass& pass, const Flow& flow) const {
    pass.pool->run({1, input.pitch, 16, cost(pass)}, [&](Piece piece) {
      for (int at = piece.first; at < piece.end; at += lanes) {
        Vec by_weight{};
        Vec by_bias{};
        for (int row = 0; row < pass.rows; ++row) {
          Vec row_by_weight{};
          Vec row_by_bias{};
          for (int pixel = 0; pixel < input.shape.pixels(); ++pixel) {
            const Vec gradient = simd::load(numbers(flow.output_gradient, row, pixel) + at);
            const float* const from = numbers(flow.input(), row, pixel) + at;
            row_by_weight += gradient * spread_of(flow, row, pixel).normalise(from);
            row_by_bias += gradient;
          }
          by_weight += row_by_weight;
          by_bias += row_by_bias;
        }
        simd::store(&flow.gradients[weight][at], without_padding(at, by_weight));
        if (!flow.gradients[bias].empty()) simd::store(&flow.gradients[bias][at], by_bias);
      }
    });
  }

  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return 2 * element_cost * pass.rows * input.stride();
  }
  [[nodiscard]] float* numbers(const Matrix& matrix, int row, int pixel) const {
    return matrix.block(row, 1, pixel * input.pitch, input.pitch).data;
  }
  [[nodiscard]] Spread& spread_of(const Flow& flow, int row, int pixel) const {
    return flow.state<State>()
        .spreads[static_cast<std::size_t>(row) * input.shape.pixels() + pixel];
  }
  [[nodiscard]] Vec without_padding(int channel, Vec values) const {
    return simd::keep(simd::Ints{0, 1, 2, 3} + channel < input.shape.channels, values);
  }

  /// The mean over the channels of `value(channel)`, which gives a vector of them.
  template <class Value>
  [[nodiscard]] float mean_of(Value value) const {
    const int last = input.pitch - lanes;
    Vec sums = without_padding(last, value(last));
    for (int at = 0; at < last; at += lanes) sums += value(at);
    return simd::sum(sums) / static_cast<float>(input.shape.channels);
  }

  template <class Visit>
  void each_pixel(const Pass& pass, const Visit& visit) const {
    pass.pool->run({.count = pass.rows, .cost = cost(pass)}, [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        for (int pixel = 0; pixel < input.shape.pixels(); ++pixel) visit(row, pixel);
      }
    });
  }

  float epsilon_;
  bool centres_;
};

}  // namespace

Operation::Shared layer_norm(Layout layout, double epsilon) {
  return std::make_shared<LayerNorm>(layout, epsilon, true);
}

Operation::Shared rms_norm(Layout layout, double epsilon) {
  return std::make_shared<LayerNorm>(layout, epsilon, false);
}

}  // namespace netling::ops
