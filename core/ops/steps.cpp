#include "ops/steps.h"

#include <algorithm>
#include <array>

#include "compute/simd.h"

namespace netling::ops {
namespace {

/// One sequence of a value or of its gradient, and the list that it becomes.
struct StepsAndList {
  Strided steps;
  int length = 0;
  float* list = nullptr;
};

/// Calls `visit(sequence, both)` for each sequence.
template <class Visit>
void each_sequence(const Pass& pass, const Flow& flow, const Matrix& steps, const Matrix& lists,
                   Visit visit) {
  const Sequences& sequences = *flow.sequences;
  const Work work{.count = sequences.count, .cost = element_cost * pass.rows * steps.stride};
  pass.pool->run(work, [&](Piece piece) {
    for (int at = piece.first; at < piece.end; ++at) {
      const int length = sequences.length(at);
      visit(at, StepsAndList{steps.block(sequences.start(at), length), length, lists.row(at)});
    }
  });
}

class PoolOverTime final : public Operation {
 public:
  PoolOverTime(Layout sequence, TimePool take)
      : Operation(sequence, Layout::aligned(Shape::flat(sequence.shape.channels))), take_(take) {}

  [[nodiscard]] std::string_view kind() const override { return "timePool"; }
  void describe(const Attributes& attributes) const override {
    constexpr std::array names{"mean", "max", "last", "first"};
    attributes.set("take", names[static_cast<int>(take_)]);
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_sequence(pass, flow, flow.input(), flow.output, [&](int /*sequence*/, StepsAndList its) {
      const auto [first, end] = taken(its.length);
      for (int at = 0; at < input.pitch; at += lanes) {
        simd::Vec pooled = simd::load(its.steps.row(first) + at);
        for (int step = first + 1; step < end; ++step) {
          const simd::Vec next = simd::load(its.steps.row(step) + at);
          pooled = take_ == TimePool::max ? simd::max(pooled, next) : pooled + next;
        }
        simd::store(its.list + at, pooled * share(its.length));
      }
    });
  }

  /// Of equal largest numbers, the first takes the gradient.
  void backward(const Pass& pass, const Flow& flow) const override {
    const auto spread = [&](int sequence, StepsAndList its) {
      const auto [first, end] = taken(its.length);
      const Strided values = flow.input().block(flow.sequences->start(sequence), its.length);
      for (int at = 0; at < input.pitch; at += lanes) {
        simd::Vec gradient = simd::load(its.list + at) * share(its.length);
        const simd::Vec pooled = simd::load(flow.output.row(sequence) + at);
        for (int step = 0; step < its.length; ++step) {
          simd::Vec own = step >= first && step < end ? gradient : simd::Vec{};
          if (take_ == TimePool::max) {
            own = simd::keep(simd::load(values.row(step) + at) == pooled, gradient);
            gradient -= own;
          }
          simd::store(its.steps.row(step) + at, own);
        }
      }
    };
    each_sequence(pass, flow, flow.input_gradient(), flow.output_gradient, spread);
  }

  [[nodiscard]] bool looks_ahead() const override { return true; }

 private:
  /// The first step that takes part, and the end of those that do.
  [[nodiscard]] std::array<int, 2> taken(int length) const {
    return {take_ == TimePool::last ? length - 1 : 0, take_ == TimePool::first ? 1 : length};
  }
  [[nodiscard]] float share(int length) const {
    return take_ == TimePool::mean ? 1 / static_cast<float>(length) : 1;
  }

  TimePool take_;
};

class FlattenSteps final : public Operation {
 public:
  explicit FlattenSteps(Layout sequence)
      : Operation(sequence, Layout::aligned(Shape::flat(sequence.shape.size()))) {}

  [[nodiscard]] std::string_view kind() const override { return "flattenSteps"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    const int features = input.shape.channels;
    each_sequence(pass, flow, flow.input(), flow.output, [&](int /*sequence*/, StepsAndList its) {
      for (int step = 0; step < its.length; ++step) {
        std::copy_n(its.steps.row(step), features, its.list + step * features);
      }
      std::fill(its.list + its.length * features, its.list + output.shape.channels, 0.0F);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    const int features = input.shape.channels;
    const auto spread = [&](int /*sequence*/, StepsAndList its) {
      for (int step = 0; step < its.length; ++step) {
        std::copy_n(its.list + step * features, features, its.steps.row(step));
      }
    };
    each_sequence(pass, flow, flow.input_gradient(), flow.output_gradient, spread);
  }

  [[nodiscard]] bool looks_ahead() const override { return true; }
};

}  // namespace

Operation::Shared time_pool(Layout sequence, TimePool take) {
  return std::make_shared<PoolOverTime>(sequence, take);
}

Operation::Shared flatten_steps(Layout sequence) {
  return std::make_shared<FlattenSteps>(sequence);
}

}  // namespace netling::ops
