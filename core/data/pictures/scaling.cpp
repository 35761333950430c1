#include "data/pictures/scaling.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstring>
#include <vector>

#include "common/error.h"
#include "compute/simd.h"

namespace netling {
namespace {

/// Red, green, blue and a spare lane: as they are stored, and as they are added up.
using PackedPixel = std::uint8_t __attribute__((vector_size(4)));
using WidePixel = simd::Ints;

/// Weights are fractions of 2²², which leaves room for a byte and for the filter's overshoot.
constexpr int weight_bits = 22;
/// How many pixels are read at a time.
constexpr int strip_pixels = 1 << 20;

/// Keys' cubic with a = −0.5.
double cubic(double x) {
  x = std::abs(x);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

/// Along one axis: which part of the picture is scaled, and where in the frame it goes.
struct AxisPlacement {
  double begin;
  double end;
  int offset;
  int length;
};

/// `given` and `wanted` are the lengths along the axis, and `other_…` those across it.
AxisPlacement place_on_axis(Fit fit, int given, int other_given, int wanted, int other_wanted) {
  AxisPlacement axis{0, static_cast<double>(given), 0, wanted};
  const double excess = 1.0 * given * other_wanted - 1.0 * wanted * other_given;
  if (fit == Fit::crop && excess > 0) {
    const double kept = 1.0 * wanted / other_wanted * other_given;
    axis.begin = (given - kept) / 2;
    axis.end = axis.begin + kept;
  } else if (fit == Fit::pad && excess < 0) {
    axis.length =
        std::max(1, static_cast<int>(std::nearbyint(1.0 * given / other_given * other_wanted)));
    axis.offset = static_cast<int>(std::nearbyint((wanted - axis.length) / 2.0));
  }
  return axis;
}

/// For each pixel along one axis of the result, the weights of the given pixels that make it.
class AxisFilter {
 public:
  AxisFilter(int given, AxisPlacement axis) {
    // Pillow takes the ends as floats.
    const auto begin = static_cast<float>(axis.begin);
    const double step = static_cast<double>(static_cast<float>(axis.end) - begin) / axis.length;
    const double spread = std::max(step, 1.0);
    for (int pixel = 0; pixel < axis.length; ++pixel) {
      const double centre = begin + (pixel + 0.5) * step;
      const int first = std::max(static_cast<int>(std::lround(centre - 2 * spread)), 0);
      const int last = std::min(static_cast<int>(std::lround(centre + 2 * spread)), given);
      const auto weight = [&](int at) { return cubic((at - centre + 0.5) * (1 / spread)); };
      double sum = 0;
      for (int at = first; at < last; ++at) sum += weight(at);
      taps_.push_back({first, last - first, weights_.size()});
      for (int at = first; at < last; ++at) {
        weights_.push_back(
            static_cast<std::int32_t>(std::lround(weight(at) / sum * (1 << weight_bits))));
      }
    }
  }

  /// The given pixels that have any weight.
  [[nodiscard]] int first() const { return taps_.front().first; }
  [[nodiscard]] int count() const { return taps_.back().first + taps_.back().count - first(); }

  /// Scales a line of count() pixels, and writes the results `stride` apart.
  [[gnu::noinline]] void apply(const WidePixel* line, PackedPixel* to, std::size_t stride) const {
    const WidePixel black{};
    const WidePixel white = black + 255;
    for (const Taps& taps : taps_) {
      const WidePixel* pixels = line + (taps.first - first());
      const std::int32_t* weights = weights_.data() + taps.weights;
      WidePixel sum = black + (1 << (weight_bits - 1));
      for (int tap = 0; tap < taps.count; ++tap) sum += pixels[tap] * weights[tap];
      sum >>= weight_bits;
      sum = sum < black ? black : sum;
      *to = __builtin_convertvector(sum > white ? white : sum, PackedPixel);
      to += stride;
    }
  }

 private:
  struct Taps {
    int first;
    int count;
    std::size_t weights;
  };

  std::vector<Taps> taps_;
  std::vector<std::int32_t> weights_;
};

WidePixel load_wide_pixel(const std::uint8_t* bytes) {
  PackedPixel pixel;
  std::memcpy(&pixel, bytes, sizeof pixel);
  return __builtin_convertvector(pixel, WidePixel);
}

[[gnu::noinline]] void widen_line(const std::uint8_t* from, int channels, std::span<WidePixel> to) {
  if (channels == 1) {
    for (WidePixel& pixel : to) pixel = WidePixel{} + *from++;
  } else if (channels == 3) {
    // The spare lane takes the next pixel's red, except where there may be none.
    for (WidePixel& pixel : to.first(to.size() - 1)) {
      pixel = load_wide_pixel(from);
      from += 3;
    }
    to.back() = WidePixel{from[0], from[1], from[2], 0};
  } else {
    for (WidePixel& pixel : to) {
      pixel = load_wide_pixel(from);
      if (const int opacity = from[3]; opacity < 255) {
        pixel = (pixel * opacity + 255 * (255 - opacity) + 127) / 255;
      }
      from += 4;
    }
  }
}

/// Grey is luma by ITU-R BT.601.
void store_pixel(PackedPixel pixel, int channels, std::uint8_t* to) {
  if (channels == 3) {
    std::memcpy(to, &pixel, 3);
  } else {
    *to = static_cast<std::uint8_t>(
        (19595 * pixel[0] + 38470 * pixel[1] + 7471 * pixel[2] + (1 << 15)) >> 16);
  }
}

/// Scales the rows that `down` needs to `width` pixels, and gives them column by column.
std::vector<PackedPixel> scale_rows(const PictureRows& from, const AxisFilter& across,
                                    const AxisFilter& down, int width) {
  const auto rows = static_cast<std::size_t>(down.count());
  const auto channels = static_cast<std::size_t>(from.channels);
  const std::size_t row_bytes = from.size.width * channels;
  const int strip_rows = std::max(strip_pixels / from.size.width, 1);
  std::vector<PackedPixel> columns(rows * width);
  std::vector<WidePixel> line(across.count());
  for (int top = 0; top < down.count(); top += strip_rows) {
    const int count = std::min(strip_rows, down.count() - top);
    const std::span<const std::uint8_t> strip = from.read(down.first() + top, count);
    if (strip.size() != count * row_bytes) {
      refuse(code::bad_argument, {"A picture's pixels do not fill its width and height."});
    }
    for (int row = 0; row < count; ++row) {
      widen_line(&strip[row * row_bytes + across.first() * channels], from.channels, line);
      across.apply(line.data(), &columns[top + row], rows);
    }
  }
  return columns;
}

}  // namespace

void scale_picture(const PictureRows& from, std::span<std::uint8_t> to, Frame frame) {
  const Shape shape = frame.shape;
  assert(is_picture(shape) && std::ssize(to) == shape.size());
  assert(from.channels == 1 || from.channels == 3 || from.channels == 4);
  const auto [width, height] = from.size;
  const AxisPlacement x = place_on_axis(frame.fit, width, height, shape.width, shape.height);
  const AxisPlacement y = place_on_axis(frame.fit, height, width, shape.height, shape.width);
  const AxisFilter down(height, y);
  const std::vector<PackedPixel> columns = scale_rows(from, AxisFilter(width, x), down, x.length);

  std::ranges::fill(to, 255);
  std::vector<WidePixel> line(down.count());
  std::vector<PackedPixel> scaled(y.length);
  for (int column = 0; column < x.length; ++column) {
    for (std::size_t row = 0; row < line.size(); ++row) {
      line[row] = __builtin_convertvector(columns[column * line.size() + row], WidePixel);
    }
    down.apply(line.data(), scaled.data(), 1);
    for (int row = 0; row < y.length; ++row) {
      const int place = ((y.offset + row) * shape.width + x.offset + column) * shape.channels;
      store_pixel(scaled[row], shape.channels, &to[place]);
    }
  }
}

void scale_picture(std::span<const std::uint8_t> from, Shape from_shape, std::span<std::uint8_t> to,
                   Shape to_shape, Fit fit) {
  assert(std::ssize(from) == from_shape.size());
  if (from_shape == to_shape) {
    std::ranges::copy(from, to.begin());
    return;
  }
  const std::size_t row_bytes = from.size() / from_shape.height;
  const auto read = [&](int first, int count) {
    return from.subspan(first * row_bytes, count * row_bytes);
  };
  scale_picture({{from_shape.width, from_shape.height}, from_shape.channels, read}, to,
                {to_shape, fit});
}

}  // namespace netling
