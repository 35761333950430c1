#include "ops/patch_tokens.h"

#include <algorithm>
#include <cassert>

#include "compute/simd.h"

namespace netling::ops {
namespace {

class PatchTokens final : public Operation {
 public:
  explicit PatchTokens(Layout image)
      : Operation(image,
                  Layout::aligned(Shape::sequence(1 + image.shape.pixels(), image.shape.channels))),
        table_{output.shape.steps, image.shape.channels} {
    assert(image == Layout::aligned(image.shape));
  }

  [[nodiscard]] std::string_view kind() const override { return "patchTokens"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_token(pass, [&](int row, int token) {
      float* const to = flow.output.row(row * tokens() + token);
      for (int at = 0; at < input.pitch; at += lanes) {
        simd::Vec sum = simd::load(&flow.parameters[0][table_.index(token, at)]);
        if (token > 0) sum += simd::load(patch(flow.input(), row, token) + at);
        simd::store(to + at, sum);
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_token(pass, [&](int row, int token) {
      const float* const gradient = flow.output_gradient.row(row * tokens() + token);
      for (int at = 0; at < input.pitch; at += lanes) {
        float* const sum = &flow.gradients[0][table_.index(token, at)];
        simd::store(sum, simd::load(gradient + at) + (row == 0 ? simd::Vec{} : simd::load(sum)));
      }
      if (token == 0 || flow.input_gradient().empty()) return;
      std::copy_n(gradient, input.pitch, patch(flow.input_gradient(), row, token));
    });
  }

 private:
  [[nodiscard]] int tokens() const { return table_.depth; }
  [[nodiscard]] float* patch(const Matrix& images, int row, int token) const {
    return images.block(row, 1, (token - 1) * input.pitch, input.pitch).data;
  }

  /// Threads take tokens, and go through the pictures in order.
  template <class Visit>
  void each_token(const Pass& pass, Visit visit) const {
    pass.pool->run({.count = tokens(), .cost = element_cost * pass.rows * input.stride()},
                   [&](Piece piece) {
                     for (int row = 0; row < pass.rows; ++row) {
                       for (int token = piece.first; token < piece.end; ++token) visit(row, token);
                     }
                   });
  }

  Panels table_;
};

class PoolTokens final : public Operation {
 public:
  explicit PoolTokens(Layout sequence)
      : Operation(sequence, Layout::aligned(Shape::flat(4 * sequence.shape.channels))) {
    assert(sequence.shape.steps > 1 && sequence.pitch == sequence.shape.channels);
  }

  [[nodiscard]] std::string_view kind() const override { return "poolTokens"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_vector(pass, [&](int row, int channel) {
      const Strided tokens = tokens_of(flow.input(), row, channel);
      const Strided parts = parts_of(flow.output, row, channel);
      Vec sum = simd::load(tokens.row(1));
      Vec most = sum;
      Vec least = sum;
      for (int token = 2; token < input.shape.steps; ++token) {
        const Vec value = simd::load(tokens.row(token));
        sum += value;
        most = simd::max(most, value);
        least = simd::min(least, value);
      }
      simd::store(parts.row(class_token), simd::load(tokens.data));
      simd::store(parts.row(mean), sum * share());
      simd::store(parts.row(largest), most);
      simd::store(parts.row(smallest), least);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_vector(pass, [&](int row, int channel) {
      const Strided tokens = tokens_of(flow.input(), row, channel);
      const Strided to = tokens_of(flow.input_gradient(), row, channel);
      const Strided parts = parts_of(flow.output, row, channel);
      const Strided gradient = parts_of(flow.output_gradient, row, channel);
      simd::store(to.data, simd::load(gradient.row(class_token)));
      // The first token that reaches an extreme takes all of its gradient.
      Vec of_largest = simd::load(gradient.row(largest));
      Vec of_smallest = simd::load(gradient.row(smallest));
      for (int token = 1; token < input.shape.steps; ++token) {
        const Vec value = simd::load(tokens.row(token));
        const Vec up = simd::keep(value == simd::load(parts.row(largest)), of_largest);
        const Vec down = simd::keep(value == simd::load(parts.row(smallest)), of_smallest);
        of_largest -= up;
        of_smallest -= down;
        simd::store(to.row(token), simd::load(gradient.row(mean)) * share() + up + down);
      }
    });
  }

 private:
  using Vec = simd::Vec;
  enum Part : std::uint8_t { class_token, mean, largest, smallest };

  [[nodiscard]] float share() const { return 1.0F / static_cast<float>(input.shape.steps - 1); }
  [[nodiscard]] Strided tokens_of(const Matrix& matrix, int row, int channel) const {
    return matrix.block(row * input.shape.steps, input.shape.steps, channel, lanes);
  }
  [[nodiscard]] Strided parts_of(const Matrix& matrix, int row, int channel) const {
    return {matrix.row(row) + channel, input.pitch};
  }

  /// Calls `visit(row, channel)` for each vector of channels of each picture.
  template <class Visit>
  void each_vector(const Pass& pass, Visit visit) const {
    const Work work{pass.rows / input.shape.steps, input.pitch, 16,
                    element_cost * pass.rows * input.pitch};
    pass.pool->run(work, [&](Piece piece) {
      for (int at = piece.first; at < piece.end; at += lanes) visit(piece.part, at);
    });
  }
};

}  // namespace

Operation::Shared patch_tokens(Layout image) { return std::make_shared<PatchTokens>(image); }

Operation::Shared pool_tokens(Layout sequence) { return std::make_shared<PoolTokens>(sequence); }

}  // namespace netling::ops
