#include "data/encoding/distribution.h"

#include <algorithm>
#include <cmath>

namespace netling {

float rounding_tolerance(const Scaling& scaling, double number) {
  // The ONNX export takes a double where float32 would lose over a thousandth of the scale.
  constexpr double most = 0.002;
  const double size = std::abs(number) + std::abs(scaling.center);
  return static_cast<float>(std::min(0x1p-21 * size / scaling.scale, most));
}

NumberInput number_input(int place, const std::string& name, const Scaling& scaling,
                         const Distribution& distribution) {
  NumberInput number{.place = place,
                     .name = name,
                     .median = scaling.scaled(distribution.median),
                     .spread = finite_float(distribution.spread / scaling.scale)};
  // Its inverse must be finite.
  if (number.spread < 1e-30F) number.spread = 1;
  const float least = scaling.scaled(scaling.min);
  const float greatest = scaling.scaled(scaling.max);
  if (!distribution.is_embedded || least >= greatest) return number;

  number.knots.push_back(least);
  for (const double quantile : distribution.quantiles) {
    const float knot = scaling.scaled(quantile);
    // Rounding would decide where a value lies in a narrower bin.
    const float narrowest = 4 * rounding_tolerance(scaling, quantile);
    if (knot - number.knots.back() > narrowest && greatest - knot > narrowest) {
      number.knots.push_back(knot);
    }
  }
  number.knots.push_back(greatest);
  for (const double value : distribution.exact) {
    number.exact.push_back({scaling.scaled(value), rounding_tolerance(scaling, value)});
  }
  return number;
}

}  // namespace netling
