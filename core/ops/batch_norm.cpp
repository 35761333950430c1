#include "ops/batch_norm.h"

#include <cassert>
#include <cmath>

#include "compute/simd.h"

namespace netling::ops {
namespace {

/// Works on one vector of channels at a time, through the whole batch.
class BatchNorm final : public Operation {
 public:
  BatchNorm(Layout layout, double momentum, double epsilon)
      : Operation(layout, layout),
        momentum_(static_cast<float>(momentum)),
        epsilon_(static_cast<float>(epsilon)) {
    assert(layout == Layout::aligned(layout.shape));
  }

  [[nodiscard]] std::string_view kind() const override { return "batchNorm"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("momentum", momentum_);
    attributes.set("epsilon", epsilon_);
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& /*room*/) const override {
    auto state = std::make_unique<State>();
    state->mean.resize(input.pitch);
    state->inverse_deviation.resize(input.pitch);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    const State& state = flow.state<State>();
    each_vector(pass, [&](int channel) {
      measure(pass, flow, channel);
      const Vec mean = simd::load(&state.mean[channel]);
      const Vec scale = simd::load(&state.inverse_deviation[channel]) * get(flow, weight, channel);
      const Vec shift = get(flow, bias, channel);
      each_value(
          pass, channel,
          [=, from = flow.input().top(pass.rows).data, to = flow.output.top(pass.rows).data](
              int at) { simd::store(to + at, (simd::load(from + at) - mean) * scale + shift); });
    });
  }

  /// With n the normalised input and g the output's gradient:
  /// ∂input = weight / deviation × (g − mean(g) − n × mean(g n)).
  void backward(const Pass& pass, const Flow& flow) const override {
    const State& state = flow.state<State>();
    each_vector(pass, [&](int channel) {
      const Vec mean = simd::load(&state.mean[channel]);
      const Vec inverse = simd::load(&state.inverse_deviation[channel]);
      const auto normalised = [=, from = flow.input().top(pass.rows).data](int at) {
        return (simd::load(from + at) - mean) * inverse;
      };
      const auto gradient = [from = flow.output_gradient.top(pass.rows).data](int at) {
        return simd::load(from + at);
      };
      const Vec by_bias = total(pass, channel, gradient);
      const Vec by_weight =
          total(pass, channel, [=](int at) { return gradient(at) * normalised(at); });
      simd::store(&flow.gradients[bias][channel], by_bias);
      simd::store(&flow.gradients[weight][channel], by_weight);
      if (flow.input_gradient().empty()) return;

      const float share = uses_batch(pass, flow) ? 1 / count(pass) : 0;
      const Vec scale = inverse * get(flow, weight, channel);
      each_value(pass, channel, [=, to = flow.input_gradient().top(pass.rows).data](int at) {
        simd::store(to + at,
                    scale * (gradient(at) - share * (by_bias + normalised(at) * by_weight)));
      });
    });
  }

  [[nodiscard]] bool compares_rows() const override { return input.shape.pixels() == 1; }
  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  using Vec = simd::Vec;
  enum Name : std::uint8_t { weight, bias, running_mean, running_variance };

  /// As used on the current batch.
  struct State final : Workspace {
    Buffer mean;
    Buffer inverse_deviation;
  };

  [[nodiscard]] float count(const Pass& pass) const {
    return static_cast<float>(pass.rows * input.shape.pixels());
  }
  [[nodiscard]] bool uses_batch(const Pass& pass, const Flow& flow) const {
    return pass.training && flow.learns && count(pass) > 1;
  }
  [[nodiscard]] static Vec get(const Flow& flow, Name name, int channel) {
    return simd::load(&flow.parameters[name][channel]);
  }

  /// Threads take whole cache lines of channels.
  template <class Visit>
  void each_vector(const Pass& pass, const Visit& visit) const {
    pass.pool->run({1, input.pitch, 16, 3 * element_cost * pass.rows * input.stride()},
                   [&](Piece piece) {
                     for (int at = piece.first; at < piece.end; at += lanes) visit(at);
                   });
  }

  template <class Visit>
  void each_value(const Pass& pass, int channel, Visit visit) const {
    const int pitch = input.pitch;
    const int size = input.shape.pixels() * pitch;
    const int stride = input.stride();
    for (int first = channel, end = pass.rows * stride; first < end; first += stride) {
      for (int at = first; at < first + size; at += pitch) visit(at);
    }
  }

  /// Sums each example first, which keeps the rounding of a large batch small.
  template <class Value>
  Vec total(const Pass& pass, int channel, Value value) const {
    Pass one = pass;
    one.rows = 1;
    Vec all{};
    for (int row = 0, stride = input.stride(); row < pass.rows; ++row) {
      Vec part{};
      each_value(one, channel, [&](int at) { part += value(row * stride + at); });
      all += part;
    }
    return all;
  }

  void measure(const Pass& pass, const Flow& flow, int channel) const {
    State& state = flow.state<State>();
    const Strided values = flow.input().top(pass.rows);
    Vec mean = get(flow, running_mean, channel);
    Vec variance = get(flow, running_variance, channel);
    if (uses_batch(pass, flow)) {
      const auto follow = [&](Name name, Vec old, Vec now) {
        simd::store(&flow.parameters[name][channel], old + momentum_ * (now - old));
      };
      const Vec centre =
          total(pass, channel, [=](int at) { return simd::load(values.data + at); }) / count(pass);
      const Vec squares = total(pass, channel, [=](int at) {
        const Vec distance = simd::load(values.data + at) - centre;
        return distance * distance;
      });
      follow(running_mean, mean, centre);
      follow(running_variance, variance, squares / (count(pass) - 1));
      mean = centre;
      variance = squares / count(pass);
    }
    simd::store(&state.mean[channel], mean);
    for (int lane = 0; lane < lanes; ++lane) {
      state.inverse_deviation[channel + lane] = 1 / std::sqrt(variance[lane] + epsilon_);
    }
  }

  float momentum_;
  float epsilon_;
};

}  // namespace

Operation::Shared batch_norm(Layout layout, double momentum, double epsilon) {
  return std::make_shared<BatchNorm>(layout, momentum, epsilon);
}

}  // namespace netling::ops
