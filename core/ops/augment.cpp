#include "ops/augment.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

namespace netling::ops {
namespace {

/// Where each pixel comes from: `origin`, plus `across` for each column and `down` for each row.
struct Warp {
  struct Point {
    float x = 0;
    float y = 0;
  };
  Point origin, across, down;
  bool is_whole = true;  ///< Whether all of those are whole pixels.
};

Warp draw_warp(const Augmentation& most, Shape shape, Random& random) {
  const auto within = [&](double bound) { return random.uniform(-1, 1) * bound; };
  const double shift_x = std::round(within(most.shift * shape.width));
  const double shift_y = std::round(within(most.shift * shape.height));
  const double mirror = random.below(2) == 1 && most.flip ? -1 : 1;
  // Turning and zooming blur a picture, so half of the pictures stay as sharp as new ones will be.
  const bool is_whole = random.below(2) == 1 || (most.crop == 0 && most.turn == 0);
  const double scale = is_whole ? 1 : 1 + within(most.crop);
  const double angle = is_whole ? 0 : within(most.turn) * std::numbers::pi / 180;

  const double cosine = scale * std::cos(angle);
  const double sine = scale * std::sin(angle);
  const double middle_x = (shape.width - 1) / 2.0;
  const double middle_y = (shape.height - 1) / 2.0;
  const auto point = [](double x, double y) {
    return Warp::Point{static_cast<float>(x), static_cast<float>(y)};
  };
  return {point(middle_x + shift_x - mirror * cosine * middle_x + sine * middle_y,
                middle_y + shift_y - mirror * sine * middle_x - cosine * middle_y),
          point(mirror * cosine, mirror * sine), point(-sine, cosine), is_whole};
}

/// Bilinear, or without `Blends` a copy of whole pixels.
template <bool Blends>
[[gnu::noinline]] void resample(const float* from, Shape shape, const Warp& warp, float* to) {
  const int channels = shape.channels;
  const int line = shape.width * channels;
  const auto last_x = static_cast<float>(shape.width - 1);
  const auto last_y = static_cast<float>(shape.height - 1);
  for (int row = 0; row < shape.height; ++row) {
    float x = warp.origin.x + warp.down.x * static_cast<float>(row);
    float y = warp.origin.y + warp.down.y * static_cast<float>(row);
    for (int column = 0; column < shape.width; ++column, x += warp.across.x, y += warp.across.y) {
      const float inside_x = std::min(std::max(x, 0.0F), last_x);
      const float inside_y = std::min(std::max(y, 0.0F), last_y);
      const auto left = static_cast<int>(inside_x);
      const auto top = static_cast<int>(inside_y);
      const float* pixel = from + top * line + left * channels;
      if constexpr (Blends) {
        const int right = inside_x < last_x ? channels : 0;
        const int below = inside_y < last_y ? line : 0;
        const float part_x = inside_x - static_cast<float>(left);
        const float part_y = inside_y - static_cast<float>(top);
        for (const float* const end = pixel + channels; pixel < end; ++pixel) {
          const float upper = pixel[0] + part_x * (pixel[right] - pixel[0]);
          const float lower = pixel[below] + part_x * (pixel[below + right] - pixel[below]);
          *to++ = upper + part_y * (lower - upper);
        }
      } else {
        for (int channel = 0; channel < channels; ++channel) *to++ = pixel[channel];
      }
    }
  }
}

class Augment final : public Operation {
 public:
  Augment(Layout pictures, Augmentation augmentation)
      : Operation(pictures, pictures), augmentation_(augmentation) {
    assert(pictures == Layout::compact(pictures.shape));
  }

  [[nodiscard]] std::string_view kind() const override { return "augment"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("shift", augmentation_.shift);
    attributes.set("crop", augmentation_.crop);
    attributes.set("turn", augmentation_.turn);
    attributes.set("flipRate", augmentation_.flip ? 0.5 : 0.0);
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    const int size = input.shape.size();
    pass.pool->run({.count = pass.rows, .cost = 8 * element_cost * pass.rows * size},
                   [&](Piece rows) {
                     for (int row = rows.first; row < rows.end; ++row) {
                       const std::span<const float> from(flow.input().row(row), size);
                       const std::span<float> to(flow.output.row(row), size);
                       if (pass.training) {
                         augmentation_.apply(from, input.shape,
                                             augmentation_random(pass.seed, pass.step, row), to);
                       } else {
                         std::ranges::copy(from, to.begin());
                       }
                     }
                   });
  }

  void backward(const Pass& /*pass*/, const Flow& /*flow*/) const override { assert(false); }

 private:
  Augmentation augmentation_;
};

}  // namespace

void Augmentation::apply(std::span<const float> picture, Shape shape, Random random,
                         std::span<float> to) const {
  assert(std::ssize(picture) == shape.size() && to.size() == picture.size());
  const Warp warp = draw_warp(*this, shape, random);
  (warp.is_whole ? resample<false> : resample<true>)(picture.data(), shape, warp, to.data());
}

Random augmentation_random(std::uint64_t seed, std::int64_t step, int place) {
  return Random(Random(seed, Stream::augmentation, step).bits(), Stream::augmentation, place);
}

Operation::Shared augment(Layout pictures, Augmentation augmentation) {
  return std::make_shared<Augment>(pictures, augmentation);
}

}  // namespace netling::ops
