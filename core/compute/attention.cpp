#include "compute/attention.h"

#include <algorithm>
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

[[gnu::noinline]] void copy_head(Strided from, Strided to, int rows, int size, int to_size) {
  for (int row = 0; row < rows; ++row) {
    for (int at = 0; at < size; at += lanes) {
      simd::store_first(to.row(row) + at, to_size - at,
                        simd::load_first(from.row(row) + at, size - at));
    }
  }
}

/// 1 / √(mean(numbers²) + ε)
float inverse_rms(const float* numbers, int size) {
  Vec squares{};
  for (int at = 0; at < size; at += lanes) {
    const Vec some = simd::load_first(numbers + at, size - at);
    squares = simd::multiply_add(some, some, squares);
  }
  return 1 / std::sqrt(simd::sum(squares) / static_cast<float>(size) + HeadShape::norm_epsilon);
}

/// Normalises and turns queries or keys, whose first row is at `position`, and scales them.
[[gnu::noinline]] void prepare_rows(const HeadShape& shape, Strided from, Strided to, int position,
                                    int rows, float scale) {
  const int size = shape.size;
  const float* const cosines = shape.cosines.empty() ? nullptr : shape.cosines.data();
  const float* const sines = shape.sines.data();
  for (int row = 0; row < rows; ++row) {
    const float factor = shape.normalises ? scale * inverse_rms(from.row(row), size) : scale;
    const int angles = (position + row) * shape.pitch;
    for (int at = 0; at < size; at += lanes) {
      Vec some = simd::load_first(from.row(row) + at, size - at);
      if (cosines != nullptr) {
        some = simd::multiply_add(swap_pairs(some), simd::load(sines + angles + at),
                                  some * simd::load(cosines + angles + at));
      }
      simd::store(to.row(row) + at, some * factor);
    }
  }
}

/// The backward pass of prepare_rows(). It overwrites `gradient`.
[[gnu::noinline]] void prepare_rows_backward(const HeadShape& shape, Strided from, Strided gradient,
                                             Strided to, int rows, float scale) {
  const int size = shape.size;
  const float* const cosines = shape.cosines.empty() ? nullptr : shape.cosines.data();
  const float* const sines = shape.sines.data();
  for (int row = 0; row < rows; ++row) {
    const float* const given = from.row(row);
    float* const turned = gradient.row(row);
    const int angles = row * shape.pitch;
    Vec products{};
    for (int at = 0; at < size; at += lanes) {
      Vec some = simd::load(turned + at);
      if (cosines != nullptr) {
        some = simd::multiply_add(-swap_pairs(some), simd::load(sines + angles + at),
                                  some * simd::load(cosines + angles + at));
        simd::store(turned + at, some);
      }
      products = simd::multiply_add(some, simd::load_first(given + at, size - at), products);
    }
    // With r the inverse RMS: ∂given = r × (turned − given × r² × mean(turned × given)).
    const float inverse = shape.normalises ? inverse_rms(given, size) : 1;
    const float tilt =
        shape.normalises ? inverse * inverse * simd::sum(products) / static_cast<float>(size) : 0;
    for (int at = 0; at < size; at += lanes) {
      const Vec level = simd::load(turned + at) - simd::load_first(given + at, size - at) * tilt;
      simd::store_first(to.row(row) + at, size - at, level * (scale * inverse));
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

/// Calls `visit(vec, numbers)` for each of the `Vecs` vectors of each key.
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
    const Vec power = simd::keep(~(below < least_score), simd::exp(below));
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
  const auto steps = static_cast<std::size_t>(shape.steps);
  for (Buffer* const buffer : {&queries_, &keys_, &values_, &outputs_}) {
    buffer->resize(steps * shape.pitch);
  }
  transposed_.resize(static_cast<std::size_t>(shape.pitch) * block_queries);
  weights_.resize(steps * block_queries);
  if (!has_backward) return;
  for (Buffer* const buffer : {&query_gradient_, &key_gradient_, &value_gradient_}) {
    buffer->resize(steps * shape.pitch);
  }
  score_gradient_.resize(weights_.size());
}

Strided Head::rows(Buffer& buffer, int first) const {
  return Strided{buffer.data(), shape_->pitch}.from(first);
}

void Head::load(const HeadRows& from, int earlier, int count) {
  assert(earlier + count <= shape_->steps);
  earlier_ = earlier;
  count_ = count;
  prepare_rows(*shape_, from.queries, rows(queries_), earlier, count, query_scale(*shape_));
  prepare_rows(*shape_, from.keys, rows(keys_, earlier), earlier, count, 1);
  copy_head(from.values, rows(values_, earlier), count, shape_->size, shape_->pitch);
}

Strided Head::compare(Buffer& by_key, Buffer& by_query, Block block, Buffer& scores) {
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
  for (int first = 0; first < count_; first += block_queries) {
    const int queries = std::min(block_queries, count_ - first);
    const Block block{first, queries, earlier_ + (shape_->is_causal ? first + queries : count_)};
    const Strided weights = compare(keys_, queries_, block, weights_);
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

void Head::backward(const HeadRows& from, Strided output_gradient, const HeadRows& gradients) {
  assert(earlier_ == 0);
  const int size = shape_->size;
  const int pitch = shape_->pitch;
  copy_head(output_gradient, rows(outputs_), count_, size, pitch);
  std::fill_n(key_gradient_.data(), count_ * pitch, 0.0F);
  std::fill_n(value_gradient_.data(), count_ * pitch, 0.0F);
  each_block([&](Block block, Strided weights) {
    const Strided scores = compare(values_, outputs_, block, score_gradient_);
    with_constant<block_queries / lanes>(divide_up(block.queries, lanes), [&]<int Vecs>() {
      softmax_columns_backward<Vecs>(weights.data, scores.data, block.keys);
    });
    const auto add_to = [&](Buffer& sums, Strided left, Buffer& right) {
      multiply(ByRows{left}, {block.keys, block.queries, pitch, rows(right, block.first),
                              rows(sums), rows(sums)});
    };
    add_to(value_gradient_, weights, outputs_);
    add_to(key_gradient_, scores, queries_);
    multiply(ByColumns{scores}, {block.queries, block.keys, pitch, rows(keys_), from_zero,
                                 rows(query_gradient_, block.first)});
  });
  prepare_rows_backward(*shape_, from.queries, rows(query_gradient_), gradients.queries, count_,
                        query_scale(*shape_));
  prepare_rows_backward(*shape_, from.keys, rows(key_gradient_), gradients.keys, count_, 1);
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
