#include "ops/attention.h"

#include <cassert>

#include "compute/attention.h"

namespace netling::ops {
namespace {

class Attention final : public Operation {
 public:
  Attention(Layout input, AttentionOptions options)
      : Operation(input, Layout::aligned(input.shape.with_units(input.shape.channels / 3))),
        options_(options),
        size_(output.shape.channels / options.heads) {
    assert(input.shape.is_sequence() && input.shape.channels == 3 * options.heads * size_);
  }

  [[nodiscard]] std::string_view kind() const override { return "attention"; }
  void describe(const Attributes& attributes) const override {
    attributes.set("heads", options_.heads);
    attributes.set_flag("causal", options_.is_causal);
    if (options_.rotates) attributes.set("rotaryBase", HeadShape::rotary_base);
    if (options_.normalises) attributes.set("normEpsilon", HeadShape::norm_epsilon);
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>(HeadShape(size_, input.shape.steps, options_.is_causal,
                                                   options_.rotates, options_.normalises));
    state->heads.assign(room.flow->sequences->is_continued ? options_.heads : room.threads,
                        Head(state->shape, room.has_backward));
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_head(pass, flow, [&](Head& head, Place place) { head.forward(part(flow.output, place)); });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_head(pass, flow, [&](Head& head, Place place) {
      head.backward(part(flow.output_gradient, place), parts(flow.input_gradient(), place));
    });
  }

  [[nodiscard]] int heads() const { return options_.heads; }

  [[nodiscard]] std::vector<float> weights(const Flow& flow) const {
    assert(!flow.sequences->is_continued);
    const int length = flow.sequences->length(0);
    const std::size_t square = static_cast<std::size_t>(length) * length;
    std::vector<float> all(options_.heads * square);
    Head& head = flow.state<State>().heads.front();
    for (int index = 0; index < options_.heads; ++index) {
      head.load(parts(flow.input(), {0, length, index}), 0, length);
      head.write_weights({&all[index * square], length});
    }
    return all;
  }

  [[nodiscard]] bool looks_ahead() const override { return !options_.is_causal; }
  [[nodiscard]] bool limits_steps() const override { return true; }
  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  struct State final : Workspace {
    explicit State(HeadShape shape) : shape(std::move(shape)) {}

    HeadShape shape;
    /// One for each thread. In a continued sequence each head has its own, which keeps its keys and
    /// values.
    std::vector<Head> heads;
  };

  /// Of one head of one sequence.
  struct Place {
    int start = 0;
    int length = 0;
    int head = 0;
  };

  /// `third` counts the queries, keys and values.
  [[nodiscard]] Strided part(const Matrix& matrix, Place place, int third = 0) const {
    return matrix.block(place.start, place.length, (third * options_.heads + place.head) * size_,
                        size_);
  }
  [[nodiscard]] HeadRows parts(const Matrix& matrix, Place place) const {
    return {part(matrix, place, 0), part(matrix, place, 1), part(matrix, place, 2)};
  }

  /// Loads each head of each sequence, and calls `visit(head, place)`.
  template <class Visit>
  void each_head(const Pass& pass, const Flow& flow, Visit visit) const {
    const Sequences& sequences = *flow.sequences;
    const int keys = sequences.earlier_steps + pass.rows / sequences.count;
    const Work work{.count = sequences.count * options_.heads,
                    .cost = std::int64_t{2} * pass.rows * keys * output.pitch};
    pass.pool->run(work, [&](Piece piece) {
      for (int at = piece.first; at < piece.end; ++at) {
        const int sequence = at / options_.heads;
        const Place place{sequences.start(sequence), sequences.length(sequence),
                          at % options_.heads};
        Head& head = flow.state<State>().heads[sequences.is_continued ? place.head : piece.thread];
        head.load(parts(flow.input(), place), sequences.earlier_steps, place.length);
        visit(head, place);
      }
    });
  }

  AttentionOptions options_;
  int size_;  // of a head
};

}  // namespace

Operation::Shared attention(Layout input, AttentionOptions options) {
  return std::make_shared<Attention>(input, options);
}

int attention_heads(const Operation& attention) {
  assert(attention.kind() == "attention");
  return static_cast<const Attention&>(attention).heads();
}

std::vector<float> attention_weights(const Operation& attention, const Flow& flow) {
  assert(attention.kind() == "attention");
  return static_cast<const Attention&>(attention).weights(flow);
}

}  // namespace netling::ops
