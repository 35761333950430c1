#include "compute/gather.h"

#include <array>

#include "compute/simd.h"

namespace netling {
namespace {

simd::Vec load_input(const float* from) { return simd::load(from); }
simd::Vec load_input(const std::uint8_t* from) { return simd::load_bytes(from); }

template <class Number>
void gather_rows(std::span<const Number> source, int size, std::span<const float> factors,
                 std::span<const std::uint32_t> rows, Strided batch) {
  // Shuffled rows are far apart. Wasm cannot prefetch, but reading one number from each cache line
  // first has the memory fetch many lines at once.
  constexpr int line = 64 / sizeof(Number);
  if (size > 2 * line) {
    const volatile Number* const numbers = source.data();
    for (const std::size_t row : rows) {
      for (int at = 0; at < size; at += line) static_cast<void>(numbers[row * size + at]);
    }
  }

  float* to = batch.data;
  for (const std::size_t row : rows) {
    const Number* const from = source.data() + row * size;
    const float factor = factors.empty() ? 1 : factors[row];
    // Only at the very end of the source does a row's last vector reach past it.
    const int whole = row * size + padded(size) <= source.size() ? size : size & -lanes;
    int at = 0;
    for (; at < whole; at += lanes) simd::store(to + at, load_input(from + at) * factor);
    if (at < size) {
      const auto or_zero = [&](int index) { return index < size ? from[index] : Number{0}; };
      const std::array<Number, lanes> last{from[at], or_zero(at + 1), or_zero(at + 2)};
      simd::store(to + at, load_input(last.data()) * factor);
    }
    to += batch.stride;
  }
}

}  // namespace

void gather(std::span<const float> source, int size, std::span<const float> factors,
            std::span<const std::uint32_t> rows, Strided batch) {
  gather_rows(source, size, factors, rows, batch);
}

void gather(std::span<const std::uint8_t> source, int size, std::span<const float> factors,
            std::span<const std::uint32_t> rows, Strided batch) {
  gather_rows(source, size, factors, rows, batch);
}

}  // namespace netling
