#include "compute/winograd.h"

#include <array>
#include <utility>

#include "compute/simd.h"

namespace netling::winograd {
namespace {

template <std::size_t Rows, std::size_t Columns>
using Table = std::array<std::array<float, Columns>, Rows>;

template <std::size_t Rows, std::size_t Columns>
constexpr Table<Columns, Rows> transposed(const Table<Rows, Columns>& table) {
  Table<Columns, Rows> result{};
  for (std::size_t row = 0; row < Rows; ++row) {
    for (std::size_t column = 0; column < Columns; ++column)
      result[column][row] = table[row][column];
  }
  return result;
}

// The polynomials are evaluated at 0, ±p, ±q and ∞. The usual 1 and 2 round several times worse.
constexpr float p = 0.75F;
constexpr float q = 1.5F;
constexpr float pp = p * p;
constexpr float qq = q * q;

constexpr Table<6, 6> for_inputs{{{pp * qq, 0, -pp - qq, 0, 1, 0},  // Bᵀ
                                  {0, -p* qq, -qq, p, 1, 0},
                                  {0, p* qq, -qq, -p, 1, 0},
                                  {0, -q* pp, -pp, q, 1, 0},
                                  {0, q* pp, -pp, -q, 1, 0},
                                  {0, pp* qq, 0, -pp - qq, 0, 1}}};

constexpr Table<4, 6> for_sums{{{1, 1, 1, 1, 1, 0},  // Aᵀ
                                {0, p, -p, q, -q, 0},
                                {0, pp, pp, qq, qq, 0},
                                {0, p* pp, -p* pp, q* qq, -q* qq, 1}}};

constexpr float at_p = 2 * pp * (pp - qq);
constexpr float at_q = 2 * qq * (qq - pp);
constexpr Table<6, 3> for_weights{{{1 / (pp * qq), 0, 0},  // G
                                   {1 / at_p, p / at_p, pp / at_p},
                                   {1 / at_p, -p / at_p, pp / at_p},
                                   {1 / at_q, q / at_q, qq / at_q},
                                   {1 / at_q, -q / at_q, qq / at_q},
                                   {0, 0, 1}}};

constexpr auto for_input_gradient = transposed(for_inputs);
constexpr auto for_sum_gradient = transposed(for_sums);
constexpr auto for_weight_gradient = transposed(for_weights);

/// Calls `visit.operator()<N>()` for each N below `Count`.
template <int Count, class Visit>
[[gnu::always_inline]] inline void each_constant(const Visit& visit) {
  if constexpr (Count > 1) each_constant<Count - 1>(visit);
  visit.template operator()<Count - 1>();
}

/// Σ row[i] × values[i], with no work for the row's zeros, and no product for one of its ones.
template <auto row, std::size_t Count>
[[gnu::always_inline]] inline simd::Vec combine(const std::array<simd::Vec, Count>& values) {
  constexpr int start = [] {
    int found = 0;
    for (int at = 0; at < static_cast<int>(Count); ++at) {
      if (row[found] != 1 && row[at] != 0) found = at;
    }
    return found;
  }();
  simd::Vec sum = row[start] == 1 ? values[start] : row[start] * values[start];
  each_constant<Count>([&]<int At>() __attribute__((always_inline)) {
    if constexpr (At != start && row[At] == 1) {
      sum += values[At];
    } else if constexpr (At != start && row[At] != 0) {
      sum = simd::multiply_add(values[At], simd::splat(row[At]), sum);
    }
  });
  return sum;
}

/// table × square × tableᵀ, on one vector of channels. `read(index)` gives the square's numbers,
/// and `write(index, vector)` takes the result's, both counted along the rows.
template <const auto& table, class Read, class Write>
[[gnu::always_inline]] inline void transform(Read read, Write write) {
  constexpr int to = static_cast<int>(table.size());
  constexpr int from = static_cast<int>(table[0].size());
  std::array<std::array<simd::Vec, from>, to> half;
  each_constant<from>([&]<int X>() __attribute__((always_inline)) {
    std::array<simd::Vec, from> column;
    each_constant<from>([&]<int Y>()
                            __attribute__((always_inline)) { column[Y] = read(Y * from + X); });
    each_constant<to>(
        [&]<int Y>() __attribute__((always_inline)) { half[Y][X] = combine<table[Y]>(column); });
  });
  each_constant<to * to>([&]<int At>() __attribute__((always_inline)) {
    write(At, combine<table[At % to]>(half[At / to]));
  });
}

template <int Side>
using Pixels = std::array<float*, std::size_t{Side} * Side>;

/// Calls `visit(pixels, transformed)` with where each tile's pixels lie, and where its points do.
template <int Side, class Visit>
[[gnu::always_inline]] inline void each_tile(const Tiles& tiles, const Images& images,
                                             Strided transformed, Visit visit) {
  for (int at = 0; at < tiles.count; ++at) {
    const int tile = tiles.first + at;
    float* const image = images.rows.row(tile / (tiles.down * tiles.across));
    const int top = tile / tiles.across % tiles.down * tile_side;
    const int left = tile % tiles.across * tile_side;
    Pixels<Side> pixels;
    for (int y = 0; y < Side; ++y) {
      const int inside = top + y < images.height ? images.width - left : 0;
      const int first = (top + y) * images.width + left;
      for (int x = 0; x < Side; ++x) {
        pixels[y * Side + x] = x < inside ? image + (first + x) * images.pitch : images.outside;
      }
    }
    visit(pixels, transformed.from(0, at * images.pitch));
  }
}

template <const auto& table>
[[gnu::noinline]] void to_points(const float* const* pixels, int pitch, Strided transformed) {
  for (int channel = 0; channel < pitch; channel += lanes) {
    transform<table>(
        [&](int at) { return simd::load(pixels[at] + channel); },
        [&](int at, simd::Vec value) { simd::store(transformed.row(at) + channel, value); });
  }
}

/// Writes the result plus the pixel that `start(pixel)` points to.
template <const auto& table, class Start>
[[gnu::noinline]] void to_pixels(Strided transformed, int pitch, float* const* pixels,
                                 Start start) {
  for (int channel = 0; channel < pitch; channel += lanes) {
    transform<table>([&](int at) { return simd::load(transformed.row(at) + channel); },
                     [&](int at, simd::Vec value) {
                       float* const pixel = pixels[at];
                       simd::store(pixel + channel, value + simd::load(start(pixel) + channel));
                     });
  }
}

/// Calls `visit(taps, width, point)` for each channel and vector of filters, with the offset of its
/// first weights, the step to its next, and its offset in a point.
template <class Visit>
void each_channel(Panels each, Visit visit) {
  for (int panel = 0; panel < each.count(); ++panel) {
    const int width = each.width(panel);
    for (int channel = 0; channel < each.depth; ++channel) {
      const int in_point = each.offset(panel) + channel * width;
      for (int column = 0; column < width; column += lanes) {
        visit(9 * in_point + column, width, in_point + column);
      }
    }
  }
}

}  // namespace

void transform_inputs(const Tiles& tiles, const Images& inputs, Strided transformed) {
  each_tile<6>(tiles, inputs, transformed, [&](const Pixels<6>& pixels, Strided own) {
    to_points<for_inputs>(pixels.data(), inputs.pitch, own);
  });
}

void write_sums(const Tiles& tiles, Strided transformed, const float* biases, const Images& sums) {
  each_tile<4>(tiles, sums, transformed, [&](const Pixels<4>& pixels, Strided own) {
    to_pixels<for_sums>(own, sums.pitch, pixels.data(), [=](const float*) { return biases; });
  });
}

void transform_sum_gradient(const Tiles& tiles, const Images& gradient, Strided transformed) {
  each_tile<4>(tiles, gradient, transformed, [&](const Pixels<4>& pixels, Strided own) {
    to_points<for_sum_gradient>(pixels.data(), gradient.pitch, own);
  });
}

void add_input_gradient(const Tiles& tiles, Strided transformed, const Images& gradient) {
  each_tile<6>(tiles, gradient, transformed, [&](const Pixels<6>& pixels, Strided own) {
    to_pixels<for_input_gradient>(own, gradient.pitch, pixels.data(),
                                  [](const float* pixel) { return pixel; });
  });
}

void transform_weights(const float* weights, Panels each, Strided transformed) {
  each_channel(each, [=](int taps, int width, int point) {
    transform<for_weights>(
        [&](int at) { return simd::load(weights + taps + at * width); },
        [&](int at, simd::Vec value) { simd::store(transformed.row(at) + point, value); });
  });
}

void write_weight_gradient(Strided transformed, Panels each, float* gradient) {
  each_channel(each, [=](int taps, int width, int point) {
    transform<for_weight_gradient>(
        [&](int at) { return simd::load(transformed.row(at) + point); },
        [&](int at, simd::Vec value) { simd::store(gradient + taps + at * width, value); });
  });
}

}  // namespace netling::winograd
