// The most arithmetic that 128-bit SIMD allows: multiply-adds on registers, with no memory traffic.
#include <wasm_simd128.h>

namespace {

/// Enough independent sums to hide each operation's latency, and few enough for 16 registers.
constexpr int chains = 12;

v128_t multiply_add_once(v128_t sum, v128_t factor, v128_t term) {
#ifdef __wasm_relaxed_simd__
  return wasm_f32x4_relaxed_madd(factor, term, sum);
#else
  return wasm_f32x4_add(wasm_f32x4_mul(sum, factor), term);
#endif
}

/// Results go here, so that the compiler has to compute them.
volatile v128_t sink;

/// Returns the number of floating-point operations done.
template <int unrolled>
double run(int rounds, float a, float b) {
  v128_t sums[chains];
  for (v128_t& sum : sums) sum = sink;
  for (int round = 0; round < rounds; round += unrolled) {
#pragma unroll
    for (int step = 0; step < unrolled * chains; ++step) {
      v128_t& sum = sums[step % chains];
      sum = multiply_add_once(sum, wasm_f32x4_splat(a), wasm_f32x4_splat(b));
    }
  }
  for (const v128_t sum : sums) sink = sum;
  return 2.0 * 4 * chains * rounds;
}

}  // namespace

/// Firefox is fastest with the loop unrolled, and Chromium without.
extern "C" [[clang::export_name("multiply_add")]] double multiply_add(int rounds, float a, float b,
                                                                      bool unrolls) {
  return unrolls ? run<8>(rounds, a, b) : run<1>(rounds, a, b);
}
