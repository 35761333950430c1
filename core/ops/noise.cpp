#include "ops/noise.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <memory>
#include <numbers>

namespace netling::ops {
namespace {

class Noise final : public Operation {
 public:
  Noise(Layout inputs, double deviation) : Operation(inputs, inputs), deviation_(deviation) {
    assert(inputs == Layout::compact(inputs.shape));
  }

  [[nodiscard]] std::string_view kind() const override { return "noise"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("deviation", deviation_);
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    const int size = input.shape.size();
    const std::uint64_t key = Random(pass.seed, Stream::noise, pass.step).bits();
    pass.pool->run({.count = pass.rows, .cost = 2 * element_cost * pass.rows * size},
                   [&](Piece rows) {
                     for (int row = rows.first; row < rows.end; ++row) {
                       const std::span<float> to(flow.output.row(row), size);
                       std::copy_n(flow.input().row(row), size, to.begin());
                       if (pass.training)
                         add_noise(to, deviation_, Random(key, Stream::noise, row));
                     }
                   });
  }

  void backward(const Pass& /*pass*/, const Flow& /*flow*/) const override { assert(false); }

 private:
  double deviation_;
};

}  // namespace

void add_noise(std::span<float> numbers, double deviation, Random random) {
  // Four whole numbers from 0 to 65535 add up to a mean of 131070 and a variance of 65536² / 3.
  const auto scale = static_cast<float>(deviation * std::numbers::sqrt3 / 65536);
  for (float& number : numbers) {
    const std::uint64_t bits = random.bits();
    const std::uint64_t sum =
        (bits & 0xffffU) + (bits >> 16 & 0xffffU) + (bits >> 32 & 0xffffU) + (bits >> 48);
    number += scale * static_cast<float>(static_cast<std::int32_t>(sum) - 131070);
  }
}

Operation::Shared noise(Layout inputs, double deviation) {
  return std::make_shared<Noise>(inputs, deviation);
}

}  // namespace netling::ops
