#include "ops/batch_norm.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include "compute/product.h"
#include "compute/simd.h"

namespace netling::ops {
namespace {

/// It works on parts of the batch that stay in the cache: one image, or some lists. Sums are taken
/// for each part and then over the parts, which threads cannot change and which rounds less.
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

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->mean.resize(input.pitch);
    state->inverse_deviation.resize(input.pitch);
    state->partial.resize(static_cast<std::size_t>(parts(room.rows)) * 2 * input.pitch);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    measure(pass, flow);
    each_part(pass, [&](const Part& part) {
      normalise(flow, part);
      if (flow.output_activation == nullptr) return;
      flow.output_activation->forward_in_place(part.in(flow.output), part.rows, flow.output.stride);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_part(pass, [&](const Part& part) { sum_gradients(flow, part); });
    const Matrix partial = partial_sums(flow);
    const int count = parts(pass.rows);
    for (const Name name : {weight, bias}) {
      sum_rows(partial.block(0, count, name * input.pitch, input.pitch), count, input.pitch,
               nullptr, flow.gradients[name].data());
    }
    if (flow.input_gradient().empty()) return;

    const float share = uses_batch(pass, flow) ? 1 / numbers(pass.rows) : 0;
    each_part(pass, [&](const Part& part) {
      find_input_gradient(flow, part, share);
      if (flow.input_activation == nullptr) return;
      flow.input_activation->backward_in_place(
          part.in(flow.input()), part.in(flow.input_gradient()), part.rows, flow.input().stride);
    });
  }

  [[nodiscard]] bool compares_rows() const override { return input.shape.pixels() == 1; }
  [[nodiscard]] bool releases_output() const override { return true; }
  [[nodiscard]] bool applies_activations() const override { return true; }

 private:
  using Vec = simd::Vec;
  enum Name : std::uint8_t { weight, bias, running_mean, running_variance };

  struct State final : Workspace {
    // As used on the current batch.
    Buffer mean;
    Buffer inverse_deviation;
    /// For each part, two numbers of each channel: in the forward pass its mean and the sum of the
    /// squared distances from that, and in the backward pass ∂weight and ∂bias.
    Buffer partial;
  };

  /// Some rows, which have `count` numbers of each channel, `step` apart.
  struct Part {
    int index = 0;
    int first = 0;
    int rows = 0;
    int count = 0;
    int step = 0;

    [[nodiscard]] Strided in(const Matrix& matrix) const { return matrix.block(first, rows); }
    [[nodiscard]] Strided channel(const Matrix& matrix, int channel) const {
      return {in(matrix).data + channel, step};
    }

    /// Σ value(at). Four sums at once hide the time that an addition takes.
    template <class Value>
    [[nodiscard]] Vec total(Value value) const {
      std::array<Vec, 4> sums{};
      int at = 0;
      for (; at + 4 <= count; at += 4) {
        for (int next = 0; next < 4; ++next) sums[next] += value(at + next);
      }
      for (; at < count; ++at) sums[0] += value(at);
      return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
  };

  [[nodiscard]] int rows_in_part() const { return input.shape.pixels() == 1 ? 32 : 1; }
  [[nodiscard]] int parts(int rows) const { return divide_up(rows, rows_in_part()); }
  [[nodiscard]] Part part_of(const Pass& pass, int index) const {
    const int first = index * rows_in_part();
    const int rows = std::min(rows_in_part(), pass.rows - first);
    const int pixels = input.shape.pixels();
    return {index, first, rows, rows * pixels, pixels == 1 ? input.stride() : input.pitch};
  }
  template <class Visit>
  void each_part(const Pass& pass, const Visit& visit) const {
    const Work work{.count = parts(pass.rows), .cost = element_cost * pass.rows * input.stride()};
    pass.pool->run(work, [&](Piece piece) {
      for (int index = piece.first; index < piece.end; ++index) visit(part_of(pass, index));
    });
  }

  [[nodiscard]] float numbers(int rows) const {
    return static_cast<float>(rows * input.shape.pixels());
  }
  [[nodiscard]] bool uses_batch(const Pass& pass, const Flow& flow) const {
    return pass.training && flow.learns && numbers(pass.rows) > 1;
  }
  [[nodiscard]] Matrix partial_sums(const Flow& flow) const {
    return as_matrix(flow.state<State>().partial, 2 * input.pitch);
  }
  [[nodiscard]] static Vec get(const Flow& flow, Name name, int channel) {
    return simd::load(&flow.parameters[name][channel]);
  }

  /// Sets the mean and the deviation to the batch's, which the running ones follow, or to those.
  void measure(const Pass& pass, const Flow& flow) const {
    State& state = flow.state<State>();
    const bool from_batch = uses_batch(pass, flow);
    if (from_batch) each_part(pass, [&](const Part& part) { measure_part(flow, part); });
    for (int channel = 0; channel < input.pitch; channel += lanes) {
      Vec mean = get(flow, running_mean, channel);
      Vec variance = get(flow, running_variance, channel);
      if (from_batch) {
        const auto follow = [&](Name name, Vec old, Vec now) {
          simd::store(&flow.parameters[name][channel], old + momentum_ * (now - old));
        };
        const auto [centre, squares] = join_parts(pass, flow, channel);
        follow(running_mean, mean, centre);
        follow(running_variance, variance, squares / (numbers(pass.rows) - 1));
        mean = centre;
        variance = squares / numbers(pass.rows);
      }
      simd::store(&state.mean[channel], mean);
      for (int lane = 0; lane < lanes; ++lane) {
        state.inverse_deviation[channel + lane] = 1 / std::sqrt(variance[lane] + epsilon_);
      }
    }
  }

  [[gnu::noinline]] void measure_part(const Flow& flow, const Part part) const {
    float* const found = partial_sums(flow).row(part.index);
    for (int channel = 0; channel < input.pitch; channel += lanes) {
      const Strided values = part.channel(flow.input(), channel);
      const Vec mean = part.total([=](int at) { return simd::load(values.row(at)); }) /
                       static_cast<float>(part.count);
      simd::store(found + channel, mean);
      simd::store(found + input.pitch + channel, part.total([=](int at) {
        const Vec distance = simd::load(values.row(at)) - mean;
        return distance * distance;
      }));
    }
  }

  /// The batch's mean, and the sum of the squared distances from it.
  [[nodiscard]] std::array<Vec, 2> join_parts(const Pass& pass, const Flow& flow,
                                              int channel) const {
    const int count = parts(pass.rows);
    const Strided found = partial_sums(flow).top(count).from(0, channel);
    const auto size = [&](int index) { return static_cast<float>(part_of(pass, index).count); };
    Vec mean{};
    for (int index = 0; index < count; ++index) mean += size(index) * simd::load(found.row(index));
    mean /= numbers(pass.rows);
    Vec squares{};
    for (int index = 0; index < count; ++index) {
      const Vec distance = simd::load(found.row(index)) - mean;
      squares += simd::load(found.row(index) + input.pitch) + size(index) * distance * distance;
    }
    return {mean, squares};
  }

  [[gnu::noinline]] void normalise(const Flow& flow, const Part part) const {
    const State& state = flow.state<State>();
    const Strided from = part.channel(flow.input(), 0);
    const Strided to = part.channel(flow.output, 0);
    each_block(part, [&](int channel, int first, int end) {
      const Vec mean = simd::load(&state.mean[channel]);
      const Vec scale = simd::load(&state.inverse_deviation[channel]) * get(flow, weight, channel);
      const Vec shift = get(flow, bias, channel);
      for (int at = first; at < end; ++at) {
        simd::store(to.row(at) + channel,
                    (simd::load(from.row(at) + channel) - mean) * scale + shift);
      }
    });
  }

  [[gnu::noinline]] void sum_gradients(const Flow& flow, const Part part) const {
    const State& state = flow.state<State>();
    float* const sums = partial_sums(flow).row(part.index);
    for (int channel = 0; channel < input.pitch; channel += lanes) {
      const Strided values = part.channel(flow.input(), channel);
      const Strided gradient = part.channel(flow.output_gradient, channel);
      const Vec mean = simd::load(&state.mean[channel]);
      const Vec by_distance = part.total([=](int at) {
        return simd::load(gradient.row(at)) * (simd::load(values.row(at)) - mean);
      });
      simd::store(sums + weight * input.pitch + channel,
                  by_distance * simd::load(&state.inverse_deviation[channel]));
      simd::store(sums + bias * input.pitch + channel,
                  part.total([=](int at) { return simd::load(gradient.row(at)); }));
    }
  }

  /// With n the normalised input and g the output's gradient:
  /// ∂input = weight / deviation × (g − mean(g) − n × mean(g n)).
  /// `share` turns sums into those means, or is 0 if the batch was not measured.
  [[gnu::noinline]] void find_input_gradient(const Flow& flow, const Part part, float share) const {
    const State& state = flow.state<State>();
    const Strided values = part.channel(flow.input(), 0);
    const Strided gradient = part.channel(flow.output_gradient, 0);
    const Strided to = part.channel(flow.input_gradient(), 0);
    each_block(part, [&](int channel, int first, int end) {
      const Vec mean = simd::load(&state.mean[channel]);
      const Vec inverse = simd::load(&state.inverse_deviation[channel]);
      const Vec scale = inverse * get(flow, weight, channel);
      const Vec shift = share * simd::load(&flow.gradients[bias][channel]);
      const Vec tilt = share * inverse * simd::load(&flow.gradients[weight][channel]);
      for (int at = first; at < end; ++at) {
        const Vec distance = simd::load(values.row(at) + channel) - mean;
        simd::store(to.row(at) + channel,
                    scale * (simd::load(gradient.row(at) + channel) - shift - distance * tilt));
      }
    });
  }

  /// Calls `visit(channel, first, end)` for each vector of channels, on so few of its numbers at a
  /// time that the next vector finds them in the L1 cache.
  template <class Visit>
  void each_block(const Part& part, Visit visit) const {
    constexpr int length = 32;
    for (int first = 0; first < part.count; first += length) {
      for (int channel = 0; channel < input.pitch; channel += lanes) {
        visit(channel, first, std::min(first + length, part.count));
      }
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
