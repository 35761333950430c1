#include "compute/activations.h"

#include <array>
#include <type_traits>

#include "compute/maths.h"
#include "compute/row_lanes.h"

namespace netling {
namespace {

using simd::Vec;

// Each function gives its `output` from the sum, and its slope from the output or, failing that,
// from the sum.

/// Marks a function that never falls.
struct Rising {};
/// Marks one that is 0 up to a sum of 0.
struct Rectified : Rising {};

struct Linear : Rising {
  static Vec output(Vec sum) { return sum; }
  static Vec slope_at_output(Vec /*output*/) { return simd::splat(1); }
};

struct Sigmoid : Rising {
  static Vec output(Vec sum) { return simd::sigmoid(sum); }
  static Vec slope_at_output(Vec output) { return output * (1 - output); }
};

struct Tanh : Rising {
  static Vec output(Vec sum) { return simd::tanh(sum); }
  static Vec slope_at_output(Vec output) { return 1 - output * output; }
};

struct Relu : Rectified {
  static Vec output(Vec sum) { return simd::max(sum, Vec{}); }
  static Vec slope_at_output(Vec output) { return simd::keep(output > 0, simd::splat(1)); }
};

struct SquaredRelu : Rectified {
  static Vec output(Vec sum) { return Relu::output(sum) * Relu::output(sum); }
  static Vec slope_at_output(Vec output) { return 2 * simd::sqrt(output); }
};

struct LeakyRelu : Rising {
  static constexpr float leak = 0.01F;
  static Vec output(Vec sum) { return simd::max(sum, leak * sum); }
  static Vec slope_at_output(Vec output) { return output > 0 ? simd::splat(1) : simd::splat(leak); }
};

/// sum × Φ(sum): the exact form, not the one with tanh.
struct Gelu {
  static Vec output(Vec sum) { return sum * simd::normal_share(sum); }
  static Vec slope_at_sum(Vec sum) {
    return simd::normal_share(sum) + sum * simd::normal_density(sum);
  }
};

/// For an output that is never negative, and that its inputs multiply.
struct Exponential : Rising {
  static Vec output(Vec sum) { return simd::exp(sum); }
  static Vec slope_at_output(Vec output) { return output; }
};

/// e^(−sum): a bell around a neuron's weights when its sum is a squared distance.
struct Gaussian {
  static Vec output(Vec sum) { return simd::exp(-sum); }
  static Vec slope_at_output(Vec output) { return -output; }
};

/// The hard limit: 1 from a sum of 0 upwards.
struct Step : Rising {
  static Vec output(Vec sum) { return simd::keep(sum >= 0, simd::splat(1)); }
  static Vec slope_at_output(Vec /*output*/) { return Vec{}; }
};

/// sum / 6 + ½, kept from 0 to 1.
struct HardSigmoid : Rising {
  static Vec output(Vec sum) {
    const Vec line = simd::multiply_add(sum, simd::all<1.0F / 6>, simd::all<0.5F>);
    return simd::min(simd::max(line, Vec{}), simd::all<1.0F>);
  }
  static Vec slope_at_output(Vec output) {
    return simd::keep((output > 0) & (output < 1), simd::splat(1.0F / 6));
  }
};

struct HardSwish {
  static Vec output(Vec sum) { return sum * HardSigmoid::output(sum); }
  static Vec slope_at_sum(Vec sum) {
    const Vec gate = HardSigmoid::output(sum);
    return gate + sum * HardSigmoid::slope_at_output(gate);
  }
};

template <class Function>
class BuiltIn final : public Activation {
  static constexpr bool takes_sums = requires { Function::slope_at_sum(Vec{}); };

 public:
  void forward(const float* sums, float* outputs, int count) const override {
    for (int at = 0; at < count; at += lanes) {
      simd::store(outputs + at, Function::output(simd::load(sums + at)));
    }
  }

  void backward(const float* values, const float* output_gradient, float* sum_gradient,
                int count) const override {
    for (int at = 0; at < count; at += lanes) {
      Vec slope;
      if constexpr (takes_sums) {
        slope = Function::slope_at_sum(simd::load(values + at));
      } else {
        slope = Function::slope_at_output(simd::load(values + at));
      }
      simd::store(sum_gradient + at, slope * simd::load(output_gradient + at));
    }
  }

  [[nodiscard]] bool needs_sums() const override { return takes_sums; }
  [[nodiscard]] bool never_falls() const override { return std::is_base_of_v<Rising, Function>; }
  [[nodiscard]] bool is_zero_below_zero() const override {
    return std::is_base_of_v<Rectified, Function>;
  }
};

template <class Function>
const BuiltIn<Function> built_in;

}  // namespace

std::span<const NamedActivation> built_in_activations() {
  static constexpr auto table = std::to_array<NamedActivation>({
      {"relu", &built_in<Relu>},
      {"tanh", &built_in<Tanh>},
      {"sigmoid", &built_in<Sigmoid>},
      {"linear", &built_in<Linear>},
      {"leakyRelu", &built_in<LeakyRelu>},
      {"gelu", &built_in<Gelu>},
      {"squaredRelu", &built_in<SquaredRelu>},
      {"exponential", &built_in<Exponential>},
      {"gaussian", &built_in<Gaussian>},
      {"step", &built_in<Step>},
  });
  return table;
}

std::span<const NamedActivation> base_activations() {
  static const BuiltIn<HardSigmoid> hard_sigmoid;
  static const BuiltIn<HardSwish> hard_swish;
  static const auto table = std::to_array<NamedActivation>({
      {"relu", &built_in<Relu>},
      {"gelu", &built_in<Gelu>},
      {"hardSigmoid", &hard_sigmoid},
      {"hardSwish", &hard_swish},
  });
  return table;
}

void softmax(Strided sums, Strided outputs, int rows, int columns) {
  for (int row = 0; row < rows; row += lanes) {
    const RowLanes in{sums.from(row)};
    const RowLanes out{outputs.from(row)};
    const Vec total = exponentiate(in, in.largest(columns), out, columns);
    for (int column = 0; column < columns; ++column) out.set(column, out.get(column) / total);
  }
}

void softmax_backward(Strided outputs, Strided output_gradient, Strided sum_gradient, int rows,
                      int columns) {
  for (int row = 0; row < rows; row += lanes) {
    const RowLanes output{outputs.from(row)};
    const RowLanes gradient{output_gradient.from(row)};
    const RowLanes result{sum_gradient.from(row)};
    Vec mean{};
    for (int column = 0; column < columns; ++column) {
      mean += output.get(column) * gradient.get(column);
    }
    for (int column = 0; column < columns; ++column) {
      result.set(column, output.get(column) * (gradient.get(column) - mean));
    }
  }
}

}  // namespace netling
