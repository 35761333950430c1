#include "ops/dropout.h"

#include <algorithm>

#include "common/random.h"
#include "compute/simd.h"

namespace netling::ops {
namespace {

class Dropout final : public Operation {
 public:
  Dropout(Layout layout, double rate, int stream)
      : Operation(layout, layout),
        rate_(rate),
        stream_(stream),
        least_kept_(static_cast<std::int32_t>(rate * 0x1p32 - 0x1p31)),
        scale_(static_cast<float>(1 / (1 - rate))) {}

  [[nodiscard]] std::string_view kind() const override { return "dropout"; }
  void describe(const Attributes& attributes) const override { attributes.set("rate", rate_); }

  void forward(const Pass& pass, const Flow& flow) const override {
    if (!pass.training) {
      std::copy_n(flow.input().top(pass.rows).data, pass.rows * flow.output.stride,
                  flow.output.top(pass.rows).data);
      return;
    }
    drop(pass, flow.input().top(pass.rows), flow.output.top(pass.rows));
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    drop(pass, flow.output_gradient.top(pass.rows), flow.input_gradient().top(pass.rows));
  }

 private:
  /// The mask is a hash of the step's key and the position. So it is not stored, and does not
  /// depend on which thread does which rows.
  void drop(const Pass& pass, Strided from, Strided to) const {
    const auto stream = static_cast<std::uint64_t>(pass.step) << 16 | stream_;
    const auto key = static_cast<std::uint32_t>(Random(pass.seed, Stream::dropout, stream).bits());
    const Work work{.count = pass.rows, .cost = element_cost * pass.rows * from.stride};
    pass.pool->run(work, [from, to, key, least = least_kept_, scale = scale_](Piece piece) {
      constexpr std::uint32_t spread = 0x9e3779b9U;
      const int first = piece.first * from.stride;
      simd::Bits counter =
          (simd::Bits{0, 1, 2, 3} + static_cast<std::uint32_t>(first)) * spread + key;
      for (int at = first; at < piece.end * from.stride; at += lanes, counter += lanes * spread) {
        simd::Bits hash = (counter ^ counter >> 16) * 0x85ebca6bU;
        hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
        const simd::Ints kept = std::bit_cast<simd::Ints>(hash) >= least;
        simd::store(to.data + at, simd::keep(kept, simd::load(from.data + at) * scale));
      }
    });
  }

  double rate_;
  int stream_;
  std::int32_t least_kept_;
  float scale_;
};

}  // namespace

Operation::Shared dropout(Layout layout, double rate, int stream) {
  return std::make_shared<Dropout>(layout, rate, stream);
}

}  // namespace netling::ops
