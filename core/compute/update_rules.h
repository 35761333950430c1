#pragma once

// Each optimiser's rule, once, for the loops of update.cpp and update_sparse.cpp.

#include <cstdint>

#include "compute/kernel.h"
#include "compute/maths.h"
#include "compute/update.h"

namespace netling::rules {

using simd::Vec;

// Far enough above the denormals that nothing gets there before the next flush, and that a weight's
// penalty can still be squared.
inline constexpr float least_state = 1e-25F;
inline constexpr float least_weight = 1e-10F;

inline void flush(float* numbers, int count, float least) {
  for (int at = 0; at < count; at += lanes) {
    const Vec values = simd::load(numbers + at);
    simd::store(numbers + at, simd::keep(~(simd::abs(values) < least), values));
  }
}

/// state = decay × state + added, which it returns.
inline Vec accumulate(float* state, float decay, Vec added) {
  const Vec next = simd::multiply_add(simd::splat(decay), simd::load(state), added);
  simd::store(state, next);
  return next;
}

/// The direction of the step, which the rate multiplies.
template <Update::Rule rule>
[[gnu::always_inline]] inline Vec direction(const Update& update, int at, Vec gradient) {
  using enum Update::Rule;
  if constexpr (rule == descent) {
    return gradient;
  } else if constexpr (rule == momentum || rule == nesterov) {
    const Vec mean = accumulate(update.mean + at, update.beta1, gradient);
    return rule == momentum ? mean : simd::multiply_add(simd::splat(update.beta1), mean, gradient);
  } else {
    const Vec square =
        accumulate(update.square + at, update.beta2, update.gain2 * gradient * gradient);
    if constexpr (rule == adam) {
      gradient = accumulate(update.mean + at, update.beta1, update.gain1 * gradient);
    }
    return gradient / (simd::sqrt(square) + update.epsilon);
  }
}

/// How much of the penalties a loop has to work out.
enum class Penalties : std::uint8_t { none, l2, all };

template <Update::Rule rule, Penalties penalties>
[[gnu::always_inline]] inline void update_vector(const Update& update, int at, Vec gradient) {
  Vec weight = simd::load(update.parameters + at);
  if constexpr (penalties != Penalties::none) {
    gradient = simd::multiply_add(simd::splat(update.l2), weight, gradient);
  }
  if constexpr (penalties == Penalties::all) {
    gradient += update.l1 * simd::sign(weight);
    weight *= update.shrink;
  }
  const Vec along = direction<rule>(update, at, gradient);
  simd::store(update.parameters + at, simd::multiply_add(simd::splat(-update.rate), along, weight));
}

inline Penalties penalties_of(const Update& update) {
  if (update.l1 != 0 || update.shrink != 1) return Penalties::all;
  return update.l2 != 0 ? Penalties::l2 : Penalties::none;
}

inline void flush(const Update& update, Penalties penalties, int offset, int count) {
  if (penalties != Penalties::none) flush(update.parameters + offset, count, least_weight);
  for (float* const state : {update.mean, update.square}) {
    if (state != nullptr) flush(state + offset, count, least_state);
  }
}

/// Updates `count` parameters from `offset` on, by calling `loop.operator()<rule, penalties>()`.
template <class Loop>
[[gnu::always_inline]] inline void update_with(const Update& update, Penalties penalties,
                                               int offset, int count, Loop loop) {
  constexpr int rules = static_cast<int>(Update::Rule::adam) + 1;
  constexpr int kinds = static_cast<int>(Penalties::all) + 1;
  with_constant<rules>(static_cast<int>(update.rule) + 1, [&]<int Rule>() {
    with_constant<kinds>(static_cast<int>(penalties) + 1, [&]<int Kind>() {
      loop.template operator()<Update::Rule{Rule - 1}, Penalties{Kind - 1}>();
    });
  });
  if (update.flushes) flush(update, penalties, offset, count);
}

}  // namespace netling::rules
