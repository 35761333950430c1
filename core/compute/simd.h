#pragma once

// The SIMD type: the only place with instructions for one processor.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__AVX__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

// Only compute/ is compiled again for relaxed SIMD, so one binary holds both forms of this header.
#if defined(__wasm_relaxed_simd__)
namespace netling::simd::inline relaxed {
#else
namespace netling::simd::inline plain {
#endif

using Vec = float __attribute__((vector_size(16)));
/// Also what comparing two vectors gives: all ones where true. `mask ? a : b` picks by lane.
using Ints = std::int32_t __attribute__((vector_size(16)));
using Bits = std::uint32_t __attribute__((vector_size(16)));

/// The widest vector that the compiler may use. Dense products take it where the columns allow.
#if defined(__AVX512F__)
using Wide = float __attribute__((vector_size(64)));
#elif defined(__AVX__)
using Wide = float __attribute__((vector_size(32)));
#else
using Wide = Vec;
#endif

template <class Vector>
inline constexpr int lanes_of = sizeof(Vector) / sizeof(float);

/// The rows of the largest register tile, which is two vectors wide. x86 has 15 registers to give:
/// 12 sums, 2 of the right operand and 1 of the left. Without a fused multiply-add the product
/// needs one more, and 6 rows spill and run at half the speed.
#if defined(__wasm_relaxed_simd__) || defined(__aarch64__) || defined(__FMA__)
inline constexpr int tile_rows = 6;
#else
inline constexpr int tile_rows = 4;
#endif

template <class Vector = Vec>
Vector load(const float* from) {
  Vector vec;
  std::memcpy(&vec, from, sizeof vec);
  return vec;
}

template <class Vector = Vec>
void store(float* to, Vector vec) {
  std::memcpy(to, &vec, sizeof vec);
}

template <class Vector = Vec>
Vector splat(float value) {
  return [value]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return Vector{(void(Lane), value)...};
  }(std::make_integer_sequence<int, lanes_of<Vector>>());
}

/// A float as a template's argument.
struct Literal {
  constexpr Literal(float value) : bits(std::bit_cast<std::uint32_t>(value)) {}
  [[nodiscard]] constexpr float value() const { return std::bit_cast<float>(bits); }
  std::uint32_t bits;
};

/// A number in every lane. V8 builds a constant vector anew at each use, with three instructions.
/// So in wasm these are variables, each of which takes one load.
template <Literal Number>
#if defined(__wasm_simd128__)
inline constinit Vec
#else
inline constexpr Vec
#endif
    all{Number.value(), Number.value(), Number.value(), Number.value()};

/// a × b + c, fused where the processor can.
inline Vec multiply_add(Vec a, Vec b, Vec c) {
#if defined(__wasm_relaxed_simd__)
  return __builtin_wasm_relaxed_madd_f32x4(a, b, c);
#elif defined(__aarch64__)
  return vfmaq_f32(c, a, b);
#elif defined(__FMA__)
  return _mm_fmadd_ps(a, b, c);
#else
  return a * b + c;
#endif
}

/// Each lane is rounded as multiply_add() rounds it.
inline Wide multiply_add_wide(Wide a, Wide b, Wide c) {
#if defined(__AVX512F__) && defined(__FMA__)
  return _mm512_fmadd_ps(a, b, c);
#elif defined(__FMA__)
  return _mm256_fmadd_ps(a, b, c);
#elif defined(__AVX__)
  return a * b + c;
#else
  return multiply_add(a, b, c);
#endif
}

/// The same on whole numbers: each lane of `a` and `b` holds two of 16 bits, and their two products
/// are added to the 32 bits of `c`. It is exact, but may wrap around.
inline Vec multiply_add_pairs(Vec a, Vec b, Vec c) {
#if defined(__wasm_simd128__)
  const Ints products = wasm_i32x4_dot_i16x8(std::bit_cast<v128_t>(a), std::bit_cast<v128_t>(b));
#elif defined(__SSE2__)
  const auto products = _mm_madd_epi16(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b));
#else
  const auto low = [](Vec pairs) {
    return std::bit_cast<Ints>(std::bit_cast<Bits>(pairs) << 16) >> 16;
  };
  const auto high = [](Vec pairs) { return std::bit_cast<Ints>(pairs) >> 16; };
  const Ints products = low(a) * low(b) + high(a) * high(b);
#endif
  return std::bit_cast<Vec>(std::bit_cast<Bits>(products) + std::bit_cast<Bits>(c));
}

/// These two give `a` when either is NaN, so that a NaN in `a` is never hidden.
inline Vec max(Vec a, Vec b) { return a < b ? b : a; }
inline Vec min(Vec a, Vec b) { return b < a ? b : a; }

inline Vec abs(Vec a) {
#if defined(__wasm_simd128__)
  return __builtin_wasm_abs_f32x4(a);
#else
  return std::bit_cast<Vec>(std::bit_cast<Ints>(a) & 0x7fffffff);
#endif
}

/// `a` where the mask is true, and 0 elsewhere.
inline Vec keep(Ints mask, Vec a) { return std::bit_cast<Vec>(mask & std::bit_cast<Ints>(a)); }

/// Has `vec` worked out here. In wasm a chain of multiply-adds otherwise loads all its operands
/// first, and V8 has too few registers for that.
inline void settle([[maybe_unused]] Vec& vec) {
#if defined(__wasm_simd128__)
  asm volatile("" : "+r"(vec));
#endif
}

inline float sum(Vec a) { return (a[0] + a[1]) + (a[2] + a[3]); }

/// The sums of four vectors, one in each lane.
inline Vec sum_each(Vec a, Vec b, Vec c, Vec d) {
  const auto pairs = [](Vec first, Vec second) {
    return __builtin_shufflevector(first, second, 0, 2, 4, 6) +
           __builtin_shufflevector(first, second, 1, 3, 5, 7);
  };
  return pairs(pairs(a, b), pairs(c, d));
}

/// One bit for each lane of a mask.
inline std::uint32_t lane_bits(Ints mask) {
#if defined(__wasm_simd128__)
  return wasm_i32x4_bitmask(mask);
#else
  const Ints bits = mask & Ints{1, 2, 4, 8};
  return static_cast<std::uint32_t>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// Some lanes of a vector, moved to the front. What follows them is of no use.
struct Packed {
  Ints lanes;  ///< Where each was.
  Vec values;
};

/// For each result of lane_bits(), the numbers of those lanes' bytes.
inline constexpr auto packed_bytes = [] {
  std::array<std::array<std::int32_t, 4>, 16> table{};
  for (int bits = 0; bits < 16; ++bits) {
    for (int lane = 0, next = 0; lane < 4; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][next++] = 0x03020100 + 0x04040404 * lane;
    }
  }
  return table;
}();

inline Packed pack(Vec a, std::uint32_t bits) {
  const auto bytes = std::bit_cast<Ints>(packed_bytes[bits]);
  const Ints lanes = bytes >> 26;
#if defined(__wasm_simd128__)
  return {lanes, std::bit_cast<Vec>(wasm_i8x16_swizzle(std::bit_cast<v128_t>(a), bytes))};
#else
  return {lanes, Vec{a[lanes[0]], a[lanes[1]], a[lanes[2]], a[lanes[3]]}};
#endif
}

/// Four bytes as floats.
inline Vec load_bytes(const std::uint8_t* from) {
#if defined(__wasm_simd128__)
  const Ints whole =
      wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
#else
  const Ints whole{from[0], from[1], from[2], from[3]};
#endif
  return __builtin_convertvector(whole, Vec);
}

inline std::array<Vec, 4> transpose(Vec a, Vec b, Vec c, Vec d) {
  const Vec low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Vec low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Vec high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Vec high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return {__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5),
          __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
          __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5),
          __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7)};
}

}  // namespace netling::simd::inline
