#include "compute/cells.h"

#include <array>

#include "compute/maths.h"
#include "compute/partial.h"

namespace netling {
namespace {

using simd::Vec;

/// Four units of a cell, from `at` on.
struct Units {
  int count = 0;
  int at = 0;

  [[nodiscard]] Vec gate(const float* sums, int index) const {
    return simd::load_first(sums + index * count + at, count - at);
  }
  /// x + s
  [[nodiscard]] Vec sum(const CellForward& step, int index) const {
    return gate(step.input_sums, index) + gate(step.hidden_sums, index);
  }
  void set_gradients(const CellBackward& step, int index, Vec by_input, Vec by_hidden) const {
    simd::store_first(step.input_sum_gradient + index * count + at, count - at, by_input);
    simd::store_first(step.hidden_sum_gradient + index * count + at, count - at, by_hidden);
  }
  void set_gradients(const CellBackward& step, int index, Vec both) const {
    set_gradients(step, index, both, both);
  }

  template <std::size_t Count>
  void save(const CellForward& step, const std::array<Vec, Count>& values) const {
    for (std::size_t index = 0; index < Count; ++index) {
      simd::store(step.saved + Count * at + index * lanes, values[index]);
    }
  }
  template <std::size_t Count>
  [[nodiscard]] std::array<Vec, Count> saved(const CellBackward& step) const {
    std::array<Vec, Count> values;
    for (std::size_t index = 0; index < Count; ++index) {
      values[index] = simd::load(step.saved + Count * at + index * lanes);
    }
    return values;
  }
};

/// A gradient that fades over many steps ends at 0, before it becomes a slow denormal.
Vec without_tiny(Vec gradient) {
  return simd::keep(~(simd::abs(gradient) < simd::all<1e-18F>), gradient);
}

/// A sigmoid that stays far enough from 0 for the same reason.
Vec open_share(Vec sum) { return simd::sigmoid(simd::max(sum, simd::all<-20.0F>)); }

/// tanh within 3e-7, in half the time of the one that also keeps a tiny number's digits.
Vec squash(Vec sum) {
  return simd::all<1.0F> -
         simd::all<2.0F> / (simd::all<1.0F> + simd::exp(simd::min(sum + sum, simd::all<40.0F>)));
}

struct Rnn {
  static constexpr int saved = 1;

  static void forward(const CellForward& step, Units units) {
    const Vec hidden = squash(units.sum(step, 0));
    simd::store(step.hidden + units.at, hidden);
    units.save<saved>(step, {hidden});
  }

  static Vec backward(const CellBackward& step, Units units, Vec gradient) {
    const auto [hidden] = units.saved<saved>(step);
    units.set_gradients(step, 0, gradient * (1 - hidden * hidden));
    return Vec{};
  }
};

struct Gru {
  static constexpr int saved = 5;

  static void forward(const CellForward& step, Units units) {
    const Vec reset = open_share(units.sum(step, 0));
    const Vec update = open_share(units.sum(step, 1));
    const Vec recalled = units.gate(step.hidden_sums, 2);
    const Vec fresh = squash(units.gate(step.input_sums, 2) + reset * recalled);
    const Vec gap = simd::load(step.hidden + units.at) - fresh;
    simd::store(step.hidden + units.at, fresh + update * gap);
    units.save<saved>(step, {reset, update, fresh, recalled, gap});
  }

  static Vec backward(const CellBackward& step, Units units, Vec gradient) {
    const auto [reset, update, fresh, recalled, gap] = units.saved<saved>(step);
    const Vec by_fresh = gradient * (1 - update) * (1 - fresh * fresh);
    units.set_gradients(step, 0, by_fresh * recalled * reset * (1 - reset));
    units.set_gradients(step, 1, gradient * gap * update * (1 - update));
    units.set_gradients(step, 2, by_fresh, by_fresh * reset);
    return gradient * update;
  }
};

struct Lstm {
  static constexpr int saved = 6;

  static void forward(const CellForward& step, Units units) {
    const Vec input = open_share(units.sum(step, 0));
    const Vec forget = open_share(units.sum(step, 1));
    const Vec fresh = squash(units.sum(step, 2));
    const Vec output = open_share(units.sum(step, 3));
    const Vec before = simd::load(step.memory + units.at);
    const Vec memory = forget * before + input * fresh;
    const Vec squashed = squash(memory);
    simd::store(step.memory + units.at, memory);
    simd::store(step.hidden + units.at, output * squashed);
    units.save<saved>(step, {input, forget, fresh, output, before, squashed});
  }

  static Vec backward(const CellBackward& step, Units units, Vec gradient) {
    const auto [input, forget, fresh, output, before, squashed] = units.saved<saved>(step);
    const Vec by_memory = without_tiny(simd::load(step.memory_gradient + units.at) +
                                       gradient * output * (1 - squashed * squashed));
    units.set_gradients(step, 0, by_memory * fresh * input * (1 - input));
    units.set_gradients(step, 1, by_memory * before * forget * (1 - forget));
    units.set_gradients(step, 2, by_memory * input * (1 - fresh * fresh));
    units.set_gradients(step, 3, gradient * squashed * output * (1 - output));
    simd::store(step.memory_gradient + units.at, by_memory * forget);
    return Vec{};
  }
};

template <class Kind>
[[gnu::flatten]] void cell_forward(const CellForward& given) {
  const CellForward step = given;  // a copy, which the stores cannot alias
  for (int at = 0; at < step.units; at += lanes) Kind::forward(step, {step.units, at});
}

template <class Kind>
[[gnu::flatten]] void cell_backward(const CellBackward& given) {
  const CellBackward step = given;
  for (int at = 0; at < step.units; at += lanes) {
    const Vec gradient =
        without_tiny(simd::load(step.output_gradient + at) + simd::load(step.hidden_gradient + at));
    simd::store(step.hidden_gradient + at, Kind::backward(step, {step.units, at}, gradient));
  }
}

}  // namespace

const Cell& rnn_cell() {
  static constexpr Cell cell{"rnn", 1, Rnn::saved, false, cell_forward<Rnn>, cell_backward<Rnn>};
  return cell;
}

const Cell& gru_cell() {
  static constexpr Cell cell{"gru", 3, Gru::saved, true, cell_forward<Gru>, cell_backward<Gru>};
  return cell;
}

const Cell& lstm_cell() {
  static constexpr Cell cell{
      "lstm", 4, Lstm::saved, false, cell_forward<Lstm>, cell_backward<Lstm>};
  return cell;
}

}  // namespace netling
