#include "compute/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "compute/kernel.h"
#include "compute/maths.h"
#include "compute/partial.h"
#include "compute/product.h"

namespace netling {
namespace {

using simd::Vec;

/// Two tiles wide. With more, a causal head works out more weights only to mask them.
constexpr int block_queries = 16;
/// A weight under e to this power is 0, so that no gradient made from it is a denormal.
constexpr float least_score = -30;

Vec swap_pairs(Vec vec) { return __builtin_shufflevector(vec, vec, 1, 0, 3, 2); }

/// Copies rows of `size` numbers between a head's own, which are padded with zeros, and a matrix.
[[gnu::noinline]] void copy_head(Strided from, Strided to, int rows, int size, int to_size) {
  const int whole = size & -lanes;
  for (int at = 0; at < whole; at += lanes) {
    for (int row = 0; row < rows; ++row)
      simd::store(to.row(row) + at, simd::load(from.row(row) + at));
  }
  for (int row = 0; row < rows && whole < size; ++row) {
    simd::store_first(to.row(row) + whole, to_size - whole,
                      simd::load_first(from.row(row) + whole, size - whole));
  }
}

/// The dot products of four rows of each, which have no gaps between them.
[[gnu::always_inline]] inline Vec four_dots(const float* left, const float* right, int pitch) {
  std::array<Vec, lanes> sums{};
  for (int at = 0; at < pitch; at += lanes) {
#pragma GCC unroll 4
    for (int row = 0; row < lanes; ++row) {
      const int place = row * pitch + at;
      sums[row] =
          simd::multiply_add(simd::load(left + place), simd::load(right + place), sums[row]);
    }
  }
  return simd::sum_each(sums[0], sums[1], sums[2], sums[3]);
}

/// Writes scale / √(mean(row²) + ε) for each row.
[[gnu::noinline]] void find_norm_factors(const HeadShape& shape, const float* numbers, int rows,
                                         float scale, float* factors) {
  const int pitch = shape.pitch;
  const float share = 1 / static_cast<float>(shape.size);
  for (int row = 0; row < rows; row += lanes, numbers += lanes * pitch) {
    const Vec mean = four_dots(numbers, numbers, pitch) * share;
    simd::store(factors + row, scale / simd::sqrt(mean + HeadShape::norm_epsilon));
  }
}

[[gnu::noinline]] void scale_rows(float* numbers, int rows, int pitch, const float* factors) {
  for (int at = 0; at < pitch; at += lanes) {
    for (int row = 0; row < rows; ++row) {
      float* const place = numbers + row * pitch + at;
      simd::store(place, simd::load(place) * factors[row]);
    }
  }
}

/// Turns rows, of which the first is at `position`, forward or with a `direction` of −1 back.
[[gnu::noinline]] void rotate_rows(const HeadShape& shape, float* numbers, int position, int rows,
                                   float direction) {
  if (shape.cosines.empty()) return;
  const float* const cosines = &shape.cosines[position * shape.pitch];
  const float* const sines = &shape.sines[position * shape.pitch];
  for (int at = 0, end = rows * shape.pitch; at < end; at += lanes) {
    const Vec some = simd::load(numbers + at);
    simd::store(numbers + at,
                simd::multiply_add(swap_pairs(some) * direction, simd::load(sines + at),
                                   some * simd::load(cosines + at)));
  }
}

/// Takes from each row of `gradient` its part along that of `prepared`, which a norm cancels.
/// Those rows have the mean square `scale`².
[[gnu::noinline]] void level_rows(const HeadShape& shape, const float* prepared, float* gradient,
                                  int rows, float scale) {
  const int pitch = shape.pitch;
  const float share = 1 / (static_cast<float>(shape.size) * scale * scale);
  for (int first = 0; first < rows * pitch; first += lanes * pitch) {
    const Vec tilts = four_dots(prepared + first, gradient + first, pitch) * -share;
    for (int at = first; at < first + pitch; at += lanes) {
#pragma GCC unroll 4
      for (int row = 0; row < lanes; ++row) {
        const int place = row * pitch + at;
        simd::store(gradient + place,
                    simd::multiply_add(simd::splat(tilts[row]), simd::load(prepared + place),
                                       simd::load(gradient + place)));
      }
    }
  }
}

/// Hides each key from the queries before it. The first query is at `position`.
void mask_later_keys(Strided scores, int position, int keys) {
  const Vec hidden = simd::splat(-std::numeric_limits<float>::infinity());
  for (int key = position + 1; key < keys; ++key) {
    for (int at = 0; at < key - position; at += lanes) {
      const simd::Ints is_before = simd::Ints{0, 1, 2, 3} + at < key - position;
      simd::store(scores.row(key) + at, is_before ? hidden : simd::load(scores.row(key) + at));
    }
  }
}

/// Calls `visit(vec, place)` for each of the `Vecs` vectors of each key.
template <int Vecs, class Visit>
[[gnu::always_inline]] inline void each_score(int keys, Visit visit) {
  for (int key = 0; key < keys; ++key) {
#pragma GCC unroll 4
    for (int vec = 0; vec < Vecs; ++vec) visit(vec, key * block_queries + vec * lanes);
  }
}

/// The softmax down each column of [keys][block_queries].
template <int Vecs>
[[gnu::noinline]] void softmax_columns(float* scores, int keys) {
  std::array<Vec, Vecs> largest;
  largest.fill(simd::splat(std::numeric_limits<float>::lowest()));
  each_score<Vecs>(keys, [&](int vec, int at) {
    largest[vec] = simd::max(largest[vec], simd::load(scores + at));
  });
  std::array<Vec, Vecs> totals{};
  each_score<Vecs>(keys, [&](int vec, int at) {
    const Vec below = simd::load(scores + at) - largest[vec];
    const Vec power = simd::keep(~(below < simd::all<least_score>), simd::exp(below));
    simd::store(scores + at, power);
    totals[vec] += power;
  });
  for (Vec& total : totals) total = 1 / total;
  each_score<Vecs>(keys, [&](int vec, int at) {
    simd::store(scores + at, simd::load(scores + at) * totals[vec]);
  });
}

/// ∂score = weight × (∂weight − Σ weight × ∂weight), in place.
template <int Vecs>
[[gnu::noinline]] void softmax_columns_backward(const float* weights, float* gradient, int keys) {
  std::array<Vec, Vecs> means{};
  each_score<Vecs>(keys, [&](int vec, int at) {
    means[vec] =
        simd::multiply_add(simd::load(weights + at), simd::load(gradient + at), means[vec]);
  });
  each_score<Vecs>(keys, [&](int vec, int at) {
    simd::store(gradient + at, simd::load(weights + at) * (simd::load(gradient + at) - means[vec]));
  });
}

float query_scale(const HeadShape& shape) { return 1 / std::sqrt(static_cast<float>(shape.size)); }

}  // namespace

HeadShape::HeadShape(int size, int steps, bool is_causal, bool rotates, bool normalises)
    : size(size), pitch(padded(size)), steps(steps), is_causal(is_causal), normalises(normalises) {
  if (!rotates) return;
  cosines.assign(static_cast<std::size_t>(steps) * pitch, 1);
  sines.assign(cosines.size(), 0);
  for (int first = 0; first + 1 < size; first += 2) {
    const double frequency = std::pow(rotary_base, -static_cast<double>(first) / size);
    for (int step = 0; step < steps; ++step) {
      const int at = step * pitch + first;
      cosines[at] = cosines[at + 1] = static_cast<float>(std::cos(step * frequency));
      sines[at + 1] = static_cast<float>(std::sin(step * frequency));
      sines[at] = -sines[at + 1];
    }
  }
}

Head::Head(const HeadShape& shape, bool has_backward) : shape_(&shape) {
  // Norms take four rows at a time, from any row on.
  const auto steps = static_cast<std::size_t>(shape.steps) + lanes;
  const std::size_t size = steps * shape.pitch;
  for (Prepared* const part : {&queries_, &keys_}) {
    part->numbers.resize(size);
    part->factors.resize(steps, part == &queries_ ? query_scale(shape) : 1);
    if (has_backward) part->gradient.resize(size);
  }
  queries_.scale = query_scale(shape);
  values_.resize(size);
  outputs_.resize(size);
  transposed_.resize(static_cast<std::size_t>(shape.pitch) * block_queries);
  weights_.resize(steps * block_queries);
  if (!has_backward) return;
  value_gradient_.resize(size);
  score_gradient_.resize(weights_.size());
}

void Head::prepare(Strided from, Prepared& part, int first) const {
  const Strided own = rows(part.numbers, first);
  copy_head(from, own, count_, shape_->size, shape_->pitch);
  if (shape_->normalises) {
    find_norm_factors(*shape_, own.data, count_, part.scale, part.factors.data());
  }
  if (shape_->normalises || part.scale != 1) {
    scale_rows(own.data, count_, own.stride, part.factors.data());
  }
  rotate_rows(*shape_, own.data, earlier_, count_, 1);
}

void Head::pass_back(Prepared& part, Strided to) const {
  const Strided gradient = rows(part.gradient);
  if (shape_->normalises)
    level_rows(*shape_, part.numbers.data(), gradient.data, count_, part.scale);
  rotate_rows(*shape_, gradient.data, 0, count_, -1);
  if (shape_->normalises || part.scale != 1) {
    scale_rows(gradient.data, count_, gradient.stride, part.factors.data());
  }
  copy_head(gradient, to, count_, shape_->size, shape_->size);
}

Strided Head::rows(Buffer& buffer, int first) const {
  return Strided{buffer.data(), shape_->pitch}.from(first);
}

void Head::load(const HeadRows& from, int earlier, int count) {
  assert(earlier + count <= shape_->steps);
  earlier_ = earlier;
  count_ = count;
  prepare(from.queries, queries_, 0);
  prepare(from.keys, keys_, earlier);
  copy_head(from.values, rows(values_, earlier), count, shape_->size, shape_->pitch);
}

[[gnu::noinline]] Strided Head::compare(Buffer& by_key, Buffer& by_query, Block block,
                                        Buffer& scores) {
  const Strided transposed{transposed_.data(), block_queries};
  for (int at = 0; at < block.queries; at += lanes) {
    transpose_rows(rows(by_query, block.first + at).data, block.queries - at, shape_->pitch,
                   transposed.from(0, at));
  }
  const Strided out{scores.data(), block_queries};
  multiply(ByRows{rows(by_key)},
           {block.keys, shape_->size, padded(block.queries), transposed, from_zero, out});
  return out;
}

template <class Visit>
void Head::each_block(Visit visit) {
  for (int first = (count_ - 1) / block_queries * block_queries; first >= 0;
       first -= block_queries) {
    const int queries = std::min(block_queries, count_ - first);
    const Block block{first, queries, earlier_ + (shape_->is_causal ? first + queries : count_)};
    const Strided weights = compare(keys_.numbers, queries_.numbers, block, weights_);
    if (shape_->is_causal) mask_later_keys(weights, earlier_ + first, block.keys);
    with_constant<block_queries / lanes>(divide_up(queries, lanes), [&]<int Vecs>() {
      softmax_columns<Vecs>(weights.data, block.keys);
    });
    visit(block, weights);
  }
}

void Head::forward(Strided output) {
  each_block([&](Block block, Strided weights) {
    multiply(ByColumns{weights}, {block.queries, block.keys, shape_->pitch, rows(values_),
                                  from_zero, rows(outputs_, block.first)});
  });
  copy_head(rows(outputs_), output, count_, shape_->size, shape_->size);
}

void Head::backward(Strided output_gradient, const HeadRows& gradients) {
  assert(earlier_ == 0);
  const int size = shape_->size;
  const int pitch = shape_->pitch;
  copy_head(output_gradient, rows(outputs_), count_, size, pitch);
  each_block([&](Block block, Strided weights) {
    const Strided scores = compare(values_, outputs_, block, score_gradient_);
    with_constant<block_queries / lanes>(divide_up(block.queries, lanes), [&]<int Vecs>() {
      softmax_columns_backward<Vecs>(weights.data, scores.data, block.keys);
    });
    const auto add_to = [&](Buffer& sums, Strided left, Buffer& right) {
      const bool begins = block.first + block.queries == count_;
      multiply(ByRows{left}, {block.keys, block.queries, pitch, rows(right, block.first),
                              begins ? from_zero : rows(sums), rows(sums)});
    };
    add_to(value_gradient_, weights, outputs_);
    add_to(keys_.gradient, scores, queries_.numbers);
    multiply(ByColumns{scores}, {block.queries, block.keys, pitch, rows(keys_.numbers), from_zero,
                                 rows(queries_.gradient, block.first)});
  });
  pass_back(queries_, gradients.queries);
  pass_back(keys_, gradients.keys);
  copy_head(rows(value_gradient_), gradients.values, count_, size, size);
}

void Head::write_weights(Strided weights) {
  each_block([&](Block block, Strided by_key) {
    for (int query = 0; query < block.queries; ++query) {
      for (int key = 0; key < block.keys; ++key) {
        weights.row(block.first + query)[key] = by_key.row(key)[query];
      }
    }
  });
}

}  // namespace netling
