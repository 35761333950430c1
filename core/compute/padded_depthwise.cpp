#include "compute/padded_depthwise.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "compute/simd.h"

namespace netling {
namespace {

/// A block of outputs is one cache line of channels, of this many pixels across and down. 7 sums, 5
/// weights and 1 input fit the registers of x86, and 7 divides every side of a MobileNet at 224.
constexpr int strip_width = 7;
constexpr int strip_height = 14;
constexpr int strip_channels = 4 * lanes;

/// Some pixels of the output, with all their channels.
struct Strip {
  PaddedDepthwise::Sizes sizes;
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  /// Of its first pixel in a line, in the output.
  [[nodiscard]] std::ptrdiff_t at(int line) const {
    return (std::ptrdiff_t{top + line} * sizes.output_width() + left) * sizes.channels;
  }
};

/// The inputs of one block, at distances that are known when compiling.
template <int Size, int Stride>
class PaddedBlock {
 public:
  explicit PaddedBlock(const Strip& strip)
      : strip_(strip),
        top_(strip.top * Stride - Size / 2),
        left_(strip.left * Stride - Size / 2),
        first_line_(std::max(-top_, 0)),
        end_line_(std::min((strip.height - 1) * Stride + Size, strip.sizes.height - top_)),
        first_column_(std::max(-left_, 0)),
        end_column_(std::min(columns, strip.sizes.width - left_)) {
    // Lines outside the image are never read, and these zeros serve every block of the strip.
    for (int line = first_line_; line < end_line_; ++line) {
      for (int column = 0; column < first_column_; ++column) pixels_[line][column] = {};
      for (int column = end_column_; column < columns; ++column) pixels_[line][column] = {};
    }
  }

  /// `image` points to the block's first channel.
  [[gnu::noinline]] void load(const float* image) {
    const std::ptrdiff_t pitch = strip_.sizes.channels;
    const int count = end_column_ - first_column_;
    for (int line = first_line_; line < end_line_; ++line) {
      const float* from =
          image + ((top_ + line) * strip_.sizes.width + left_ + first_column_) * pitch;
      Pixel* to = &pixels_[line][first_column_];
      for (int column = 0; column < count; ++column, from += pitch, ++to) {
#pragma GCC unroll 4
        for (int vec = 0; vec < vecs; ++vec) (*to)[vec] = simd::load(from + vec * lanes);
      }
    }
  }

  /// For one of its vectors of channels, whose biases and weights are at `filter`.
  [[gnu::noinline]] void convolve(int vec, const float* filter, float* output) const {
    const Strip strip = strip_;
    const int first_line = first_line_;
    const int end_line = end_line_;
    for (int line = 0; line < strip.height; ++line) {
      Sums sums;
#pragma GCC unroll 8
      for (simd::Vec& sum : sums) sum = simd::load(filter);
      const int top = line * Stride;
      for (int y = std::max(first_line - top, 0); y < std::min(Size, end_line - top); ++y) {
        add_line(pixels_[top + y], vec, filter + (1 + y * Size) * lanes, sums);
      }
      float* const to = output + strip.at(line);
#pragma GCC unroll 8
      for (int x = 0; x < strip_width; ++x) {
        if (x < strip.width) simd::store(to + x * strip.sizes.channels, sums[x]);
      }
    }
  }

 private:
  static constexpr int vecs = strip_channels / lanes;
  static constexpr int columns = (strip_width - 1) * Stride + Size;
  using Pixel = std::array<simd::Vec, vecs>;
  using Line = std::array<Pixel, columns>;
  using Sums = std::array<simd::Vec, strip_width>;

  [[gnu::always_inline]] static void add_line(const Line& line, int vec, const float* weights,
                                              Sums& sums) {
    std::array<simd::Vec, Size> factors;
#pragma GCC unroll 5
    for (int tap = 0; tap < Size; ++tap) factors[tap] = simd::load(weights + tap * lanes);
#pragma GCC unroll 20
    for (int column = 0; column < columns; ++column) {
      const simd::Vec value = line[column][vec];
#pragma GCC unroll 8
      for (int x = 0; x < strip_width; ++x) {
        const int tap = column - x * Stride;
        if (tap < 0 || tap >= Size) continue;
        sums[x] = simd::multiply_add(value, factors[tap], sums[x]);
        simd::settle(sums[x]);
      }
    }
  }

  Strip strip_;
  int top_;  // in the image, of pixels_[0][0]
  int left_;
  int first_line_;  // the part that lies in the image
  int end_line_;
  int first_column_;
  int end_column_;
  alignas(64) std::array<Line, (strip_height - 1) * Stride + Size> pixels_;
};

/// For the channels from `first` to `end`.
template <int Size, int Stride>
void convolve_strip(const Strip& strip, int first, int end, const float* image,
                    const float* weights, float* output) {
  PaddedBlock<Size, Stride> block(strip);
  for (int channel = first; channel < end;) {
    // The last block starts early, so as not to read past a pixel.
    const int start = std::min(channel, strip.sizes.channels - strip_channels);
    block.load(image + start);
    for (; channel < start + strip_channels; channel += lanes) {
      block.convolve((channel - start) / lanes, weights + channel * (1 + Size * Size),
                     output + channel);
    }
  }
}

}  // namespace

bool PaddedDepthwise::takes(Sizes sizes) {
  return (sizes.size == 3 || sizes.size == 5) && sizes.stride <= 2 && sizes.channels % lanes == 0 &&
         sizes.channels >= strip_channels;
}

PaddedDepthwise::PaddedDepthwise(Sizes sizes, std::span<const float> weights,
                                 std::span<const float> biases)
    : sizes_(sizes), weights_(weights.size() + biases.size()) {
  assert(takes(sizes));
  const int taps = sizes.size * sizes.size;
  for (int channel = 0; channel < sizes.channels; ++channel) {
    float* const own = &weights_[channel / lanes * lanes * (1 + taps) + channel % lanes];
    own[0] = biases[channel];
    for (int tap = 0; tap < taps; ++tap) own[(1 + tap) * lanes] = weights[channel * taps + tap];
  }
}

void PaddedDepthwise::apply(ThreadPool& pool, const float* image, const Activation* activation,
                            float* output) const {
  static constexpr std::array kernels{std::array{convolve_strip<3, 1>, convolve_strip<3, 2>},
                                      std::array{convolve_strip<5, 1>, convolve_strip<5, 2>}};
  const auto kernel = kernels[sizes_.size / 2 - 1][sizes_.stride - 1];
  const int height = sizes_.output_height();
  const int width = sizes_.output_width();
  // Threads take lines, as they do in the products before and after. Few lines are cut by channels.
  const int parts = height < strip_height ? pool.threads() : 1;
  const int blocks = divide_up(sizes_.channels, strip_channels);
  const std::int64_t cost = std::int64_t{2} * height * width * std::ssize(weights_);
  pool.run({parts, height, strip_width, cost}, [&](Piece piece) {
    const int first = blocks * piece.part / parts * strip_channels;
    const int end = std::min(blocks * (piece.part + 1) / parts * strip_channels, sizes_.channels);
    for (int top = piece.first; top < piece.end && first < end; top += strip_height) {
      for (int left = 0; left < width; left += strip_width) {
        const Strip strip{sizes_, top, left, std::min(strip_height, piece.end - top),
                          std::min(strip_width, width - left)};
        kernel(strip, first, end, image, weights_.data(), output);
        for (int line = 0; line < strip.height && activation != nullptr; ++line) {
          activation->forward_in_place({output + strip.at(line) + first, sizes_.channels},
                                       strip.width, end - first);
        }
      }
    }
  });
}

}  // namespace netling
