#include "network/layers/batch_norm.h"

#include <array>
#include <cmath>

#include "compute/simd.h"
#include "network/layers/rearrange.h"

namespace netling {
namespace {

/// Works on one vector of channels at a time, through the whole batch.
class BatchNorm final : public Layer {
 public:
  BatchNorm(Layout layout, const Settings& settings)
      : Layer(layout, layout),
        momentum_(settings["momentum"].number()),
        epsilon_(settings["epsilon"].number()) {
    const std::vector shape{layout.shape.channels};
    const Initial ones{.low = 1, .high = 1};
    parameters.emplace_back("weight", shape, Parameter::Kind::unpenalised, ones);
    parameters.emplace_back("bias", shape, Parameter::Kind::unpenalised, Initial{});
    parameters.emplace_back("running_mean", shape, Parameter::Kind::statistics, Initial{});
    parameters.emplace_back("running_var", shape, Parameter::Kind::statistics, ones);
  }

  void reserve(const Room& /*room*/) override {
    mean_.resize(input.pitch);
    inverse_deviation_.resize(input.pitch);
  }

  void forward(const Pass& pass, const Flow& flow) override {
    each_vector(pass, [&](int channel) {
      measure(pass, flow.input, channel);
      const Vec mean = simd::load(&mean_[channel]);
      const Vec scale = simd::load(&inverse_deviation_[channel]) * get(pass, weight, channel);
      const Vec shift = get(pass, bias, channel);
      each_value(pass, channel, [=, from = flow.input.data, to = flow.output.data](int at) {
        simd::store(to + at, (simd::load(from + at) - mean) * scale + shift);
      });
    });
  }

  /// With n the normalised input and g the output's gradient:
  /// ∂input = weight / deviation × (g − mean(g) − n × mean(g n)).
  void backward(const Pass& pass, const Flow& flow) override {
    each_vector(pass, [&](int channel) {
      const Vec mean = simd::load(&mean_[channel]);
      const Vec inverse = simd::load(&inverse_deviation_[channel]);
      const auto normalised = [=, from = flow.input.data](int at) {
        return (simd::load(from + at) - mean) * inverse;
      };
      const auto gradient = [from = flow.output_gradient.data](int at) {
        return simd::load(from + at);
      };
      const Vec by_bias = total(pass, channel, gradient);
      const Vec by_weight =
          total(pass, channel, [=](int at) { return gradient(at) * normalised(at); });
      simd::store(pass.gradients + parameters[bias].offset + channel, by_bias);
      simd::store(pass.gradients + parameters[weight].offset + channel, by_weight);
      if (flow.input_gradient.data == nullptr) return;

      const float share = uses_batch(pass) ? 1 / count(pass) : 0;
      const Vec scale = inverse * get(pass, weight, channel);
      each_value(pass, channel, [=, to = flow.input_gradient.data](int at) {
        simd::store(to + at,
                    scale * (gradient(at) - share * (by_bias + normalised(at) * by_weight)));
      });
    });
  }

  [[nodiscard]] bool compares_rows() const override { return input.shape.pixels() == 1; }

 private:
  using Vec = simd::Vec;
  enum Name : std::uint8_t { weight, bias, running_mean, running_variance };

  [[nodiscard]] float count(const Pass& pass) const {
    return static_cast<float>(pass.rows * input.shape.pixels());
  }
  [[nodiscard]] bool uses_batch(const Pass& pass) const { return pass.training && count(pass) > 1; }
  [[nodiscard]] Vec get(const Pass& pass, Name name, int channel) const {
    return simd::load(pass.parameters + parameters[name].offset + channel);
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

  void measure(const Pass& pass, Matrix values, int channel) {
    Vec mean = get(pass, running_mean, channel);
    Vec variance = get(pass, running_variance, channel);
    if (uses_batch(pass)) {
      const auto follow = [&](Name name, Vec old, Vec now) {
        simd::store(pass.parameters + parameters[name].offset + channel,
                    old + momentum_ * (now - old));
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
    simd::store(&mean_[channel], mean);
    for (int lane = 0; lane < lanes; ++lane) {
      inverse_deviation_[channel + lane] = 1 / std::sqrt(variance[lane] + epsilon_);
    }
  }

  float momentum_;
  float epsilon_;
  Buffer mean_;  // as used on the current batch
  Buffer inverse_deviation_;
};

void build_batch_norm(Builder& builder, const Settings& settings) {
  align_pixels(builder);
  builder.add(std::make_unique<BatchNorm>(builder.layout(), settings));
}

}  // namespace

const LayerType batch_norm_type{
    .name = "batchNorm",
    .schema = R"({
  "description": "Keeps each unit or channel near mean 0 and deviation 1, which steadies training.",
  "properties": {
    "momentum": {"type": "number", "exclusiveMinimum": 0, "maximum": 1, "default": 0.1,
      "advanced": true, "description": "The weight of each new batch in the running averages."},
    "epsilon": {"type": "number", "minimum": 1e-12, "maximum": 1, "default": 1e-5,
      "advanced": true, "description": "Added to the variance, so that it is never 0."}}})",
    .build = build_batch_norm,
    .has_activation = true,
};

}  // namespace netling
