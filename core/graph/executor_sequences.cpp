// The executor's values that are sequences.

#include <algorithm>

#include "graph/executor.h"

namespace netling {
namespace {

struct SequencesOfBatch final : Workspace {
  Sequences sequences;
};

template <class Number>
void copy_steps(std::span<const Number> numbers, int features, float factor, Strided to) {
  for (int step = 0; step * features < std::ssize(numbers); ++step) {
    std::ranges::transform(numbers.subspan(step * features, features), to.row(step),
                           [factor](Number number) { return factor * static_cast<float>(number); });
  }
}

}  // namespace

void Executor::bind_sequences(const Options& options) {
  auto own = std::make_unique<SequencesOfBatch>();
  sequences_ = &own->sequences;
  workspaces_.push_back(std::move(own));

  int steps = 0;
  for (std::size_t value = 0; value < nodes_.size(); ++value) {
    const Node& node = nodes_[value];
    assert(steps == 0 || node.layout.shape.steps == 0 || node.layout.shape.steps == steps);
    steps = std::max(steps, node.layout.shape.steps);
    if (node.operation && node.operation->input.shape.is_sequence()) {
      flows_[value].sequences = sequences_;
    }
  }
  // Where no input is a sequence, nothing changes these.
  for (int row = 0; row <= capacity_; ++row) sequences_->starts.push_back(row * steps);
  assert(!options.continues || capacity_ == 1);
  sequences_->is_continued = options.continues;
}

void Executor::set_lengths(std::span<const int> lengths, int earlier_steps) const {
  assert(std::ssize(lengths) <= capacity_ && (earlier_steps == 0 || sequences_->is_continued));
  sequences_->count = static_cast<int>(lengths.size());
  sequences_->earlier_steps = earlier_steps;
  for (std::size_t at = 0; at < lengths.size(); ++at) {
    assert(lengths[at] >= 1 && lengths[at] <= nodes_.front().layout.shape.steps);
    sequences_->starts[at + 1] = sequences_->starts[at] + lengths[at];
  }
}

void Executor::load_sequences(const Examples& examples, std::span<const Row> rows,
                              const Matrix& to) const {
  const int features = examples.shape.channels;
  sequences_->count = 0;
  for (const Row row : rows) {
    assert(examples.length(row) >= 0 && examples.length(row) <= examples.shape.steps);
    const int start = sequences_->steps();
    const int length = std::max(examples.length(row), 1);
    sequences_->starts[++sequences_->count] = start + length;

    const Strided steps = to.block(start, length);
    std::fill_n(steps.data, features, 0.0F);
    const auto copy = [&](auto numbers) {
      copy_steps(numbers.subspan(examples.start(row) * features, examples.length(row) * features),
                 features, examples.factors.empty() ? 1 : examples.factors[row], steps);
    };
    if (!examples.tokens.empty()) {
      copy(examples.tokens);
    } else if (!examples.bytes.empty()) {
      copy(examples.bytes);
    } else {
      copy(examples.values);
    }
  }
}

float* Executor::copy_sequences(Value value, int rows, float* to) const {
  const Shape shape = nodes_[value].layout.shape;
  for (int row = 0; row < rows; ++row) {
    float* const end = to + shape.size();
    for (int step = 0; step < sequences_->length(row); ++step) {
      to = std::copy_n(values(value).row(sequences_->start(row) + step), shape.channels, to);
    }
    std::fill(to, end, 0.0F);
    to = end;
  }
  return to;
}

void Executor::run_on_steps(std::span<const Step> steps, Direction direction,
                            const Pass& pass) const {
  sequences_->count = pass.rows;
  Pass on_steps = pass;
  on_steps.rows = sequences_->steps();
  for (const Step& step : steps) {
    (step.operation->*direction)(step.flow->sequences != nullptr ? on_steps : pass, *step.flow);
  }
}

}  // namespace netling
