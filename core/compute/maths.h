#pragma once

// Functions of each lane of a vector.

#include <Eigen/Core>

#include "compute/simd.h"

namespace netling::simd {

template <class Function>
[[gnu::always_inline]] inline Vec through_eigen(Vec x, Function function) {
  Eigen::Array4f array;
  store(array.data(), x);
  const Eigen::Array4f result = function(array);
  return load(result.data());
}

inline Vec tanh(Vec x) {
  return through_eigen(x, [](const Eigen::Array4f& array) { return array.tanh(); });
}

inline Vec log(Vec x) {
  return through_eigen(x, [](const Eigen::Array4f& array) { return array.log(); });
}

inline Vec sqrt(Vec x) {
  return through_eigen(x, [](const Eigen::Array4f& array) { return array.sqrt(); });
}

/// eˣ within 3e-7 of its size. It stays between 1e-26 and 1e38, so that neither it nor a gradient
/// made from it is a denormal. Eigen's takes nine times as long in wasm, where its conversion to
/// integers is done lane by lane.
inline Vec exp(Vec x) {
  x = min(max(x, all<-60.0F>), all<88.0F>);
  // x = n ln 2 + r. Adding 1.5 × 2²³ rounds to n, and with 127 leaves the exponent of 2ⁿ.
  const Vec rounder = all<0x1.8p23F + 127>;
  const Vec shifted = multiply_add(x, all<1.44269504F>, rounder);
  const Vec power = std::bit_cast<Vec>(std::bit_cast<Bits>(shifted) << 23);
  const Vec n = shifted - rounder;
  // ln 2 in two parts, of which the first multiplies exactly.
  const Vec r = multiply_add(n, all<2.12194440e-4F>, multiply_add(n, all<-0.693359375F>, x));
  // Taylor's series for (eʳ − 1) / r, in pairs of terms, which do not wait for one another.
  const Vec square = r * r;
  const Vec low = multiply_add(r, all<1.0F / 2>, all<1.0F>);
  const Vec middle = multiply_add(r, all<1.0F / 24>, all<1.0F / 6>);
  const Vec high = multiply_add(r, all<1.0F / 720>, all<1.0F / 120>);
  const Vec series = multiply_add(multiply_add(high, square, middle), square, low);
  return multiply_add(series, r * power, power);
}

/// log(1 + x) for x from 0 to 1, exact also for tiny x: the series of 2 artanh(x / (2 + x)).
inline Vec log1p_to_one(Vec x) {
  const Vec ratio = x / (2 + x);
  const Vec least = max(ratio, splat(1e-9F));  // so that its square is no denormal
  Vec series = splat(2.0F / 13);
  for (const float term : {2.0F / 11, 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3, 2.0F}) {
    series = multiply_add(series, least * least, splat(term));
  }
  return ratio * series;
}

inline Vec sigmoid(Vec x) { return all<1.0F> / (all<1.0F> + exp(min(-x, all<60.0F>))); }

/// The standard normal density φ.
inline Vec normal_density(Vec x) { return all<0.39894228F> * exp(all<-0.5F> * x * x); }

/// The standard normal distribution Φ, within 2e-7 (Abramowitz and Stegun, 26.2.17).
inline Vec normal_share(Vec x) {
  const Vec t = all<1.0F> / multiply_add(abs(x), all<0.2316419F>, all<1.0F>);
  Vec series = multiply_add(all<1.330274429F>, t, all<-1.821255978F>);
  for (const Vec term : {all<1.781477937F>, all<-0.356563782F>, all<0.319381530F>}) {
    series = multiply_add(series, t, term);
  }
  const Vec tail = normal_density(x) * series * t;
  return x < 0 ? tail : all<1.0F> - tail;
}

/// cos(2π × turns), within 5e-7.
inline Vec cos_of_turns(Vec turns) {
  // From 2²² on a float has no fraction to speak of. Below, adding 1.5 × 2²³ rounds it.
  turns = min(abs(turns), splat(0x1p22F));
  const Vec rounder = splat(0x1.8p23F);
  // It is the sine of the angle from here to the nearest quarter or three-quarter turn.
  const Vec angle = 6.28318531F * (0.25F - abs(turns - ((turns + rounder) - rounder)));
  Vec series = splat(-1.0F / 39916800);
  for (const float term : {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1.0F}) {
    series = multiply_add(series, angle * angle, splat(term));
  }
  return angle * series;
}

/// −1, 0 or 1.
inline Vec sign(Vec x) { return keep(x > 0, splat(1)) - keep(x < 0, splat(1)); }

}  // namespace netling::simd
