#include "ops/look_back.h"

#include <algorithm>

namespace netling::ops {
namespace {

class LookBack final : public Operation {
 public:
  LookBack(Layout sequence, int steps)
      : Operation(sequence,
                  Layout::aligned(sequence.shape.with_units(steps * sequence.shape.channels))),
        steps_(steps) {}

  [[nodiscard]] std::string_view kind() const override { return "lookBack"; }
  void describe(const Attributes& attributes) const override { attributes.set("steps", steps_); }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& /*room*/) const override {
    auto state = std::make_unique<State>();
    state->before.resize(output.shape.channels);
    return state;
  }

  /// Each step's output is that of the step before, moved along by one step's features.
  void forward(const Pass& pass, const Flow& flow) const override {
    const int features = input.shape.channels;
    Buffer& before = flow.state<State>().before;
    if (flow.sequences->earlier_steps == 0) std::ranges::fill(before, 0.0F);
    each_step(pass, flow, [&](int row, int step, int /*length*/) {
      const float* const earlier = step > 0 ? flow.output.row(row - 1) : before.data();
      float* const own =
          std::copy_n(earlier + features, (steps_ - 1) * features, flow.output.row(row));
      std::copy_n(flow.input().row(row), features, own);
    });
    if (!flow.sequences->is_continued) return;
    std::copy_n(flow.output.row(pass.rows - 1), before.size(), before.begin());
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_step(pass, flow, [&, features = input.shape.channels](int row, int step, int length) {
      float* const sums = flow.input_gradient().row(row);
      std::fill_n(sums, features, 0.0F);
      for (int later = 0; later < std::min(steps_, length - step); ++later) {
        const float* const part =
            flow.output_gradient.row(row + later) + (steps_ - 1 - later) * features;
        for (int at = 0; at < features; ++at) sums[at] += part[at];
      }
    });
  }

 private:
  struct State final : Workspace {
    Buffer before;  // the output for the step before the first
  };

  /// Calls `visit(row, step, length)` along each sequence.
  template <class Visit>
  void each_step(const Pass& pass, const Flow& flow, Visit visit) const {
    const Sequences& sequences = *flow.sequences;
    const Work work{.count = sequences.count, .cost = element_cost * pass.rows * output.pitch};
    pass.pool->run(work, [&](Piece piece) {
      for (int sequence = piece.first; sequence < piece.end; ++sequence) {
        for (int step = 0; step < sequences.length(sequence); ++step) {
          visit(sequences.start(sequence) + step, step, sequences.length(sequence));
        }
      }
    });
  }

  int steps_;
};

}  // namespace

Operation::Shared look_back(Layout sequence, int steps) {
  return std::make_shared<LookBack>(sequence, steps);
}

}  // namespace netling::ops
