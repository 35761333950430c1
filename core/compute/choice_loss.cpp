#include "compute/choice_loss.h"

#include <cmath>

#include "compute/maths.h"

namespace netling {

void ChoiceLoss::find(int first, int end) const {
  using simd::Vec;
  const int last = padded(columns) - lanes;
  const simd::Ints is_real = simd::Ints{0, 1, 2, 3} < columns - last;
  for (int row = first; row < end; ++row) {
    const float* const sum = sums.row(row);
    float* const slope = gradient.row(row);
    const Vec tail = is_real ? simd::load(sum + last) : simd::splat(sum[0]);
    Vec most = tail;
    for (int at = 0; at < last; at += lanes) most = simd::max(simd::load(sum + at), most);
    const float largest = std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));

    Vec powers = simd::keep(is_real, simd::exp(tail - largest));
    simd::store(slope + last, powers);
    for (int at = 0; at < last; at += lanes) {
      const Vec power = simd::exp(simd::load(sum + at) - largest);
      simd::store(slope + at, power);
      powers += power;
    }
    const float total = simd::sum(powers);
    const auto answer = static_cast<int>(answers[row]);
    losses[row] = simd::log(simd::splat(total))[0] - (sum[answer] - largest);

    const Vec share = simd::splat(weight / total);
    for (int at = 0; at <= last; at += lanes)
      simd::store(slope + at, share * simd::load(slope + at));
    slope[answer] -= weight;
  }
}

}  // namespace netling
