#include "bases/frozen_executor.h"

#include <algorithm>

#include "graph/batch.h"

namespace netling {
namespace {

/// One example as rows of its channels: one row for a list, and one for each pixel or step.
Strided channel_rows(const Matrix& matrix, const Layout& layout) {
  return {matrix.data, layout.shape.is_image ? layout.pitch : matrix.stride};
}

int count_channel_rows(const Layout& layout) { return layout.shape.rows() * layout.shape.pixels(); }

}  // namespace

FrozenExecutor::FrozenExecutor(FrozenGraph& graph, int threads)
    : graph_(graph), flows_(graph.steps.size()) {
  for (const std::size_t size : graph.buffer_sizes) buffers_.emplace_back(size);
  for (std::size_t index = 0; index < flows_.size(); ++index) {
    FrozenGraph::Step& step = graph.steps[index];
    Flow& flow = flows_[index];
    for (std::size_t at = 0; at < step.inputs.size(); ++at) {
      flow.inputs[at] = matrix_of(step.inputs[at]);
    }
    flow.output = matrix_of(step.output);
    if (step.rounded || step.depthwise) continue;

    for (std::size_t at = 0; at < step.parameters.size(); ++at) {
      flow.parameters[at] = step.parameters[at];
    }
    flow.output_activation = step.activation;
    const Shape takes = step.operation->input.shape;
    if (takes.is_sequence()) {
      sequences_.count = 1;
      sequences_.starts = {0, takes.steps};
      flow.sequences = &sequences_;
    }
    workspaces_.push_back(step.operation->reserve(
        {.rows = takes.rows(), .threads = threads, .lists = &lists_, .flow = &flow}));
    flow.workspace = workspaces_.back().get();
  }
}

Matrix FrozenExecutor::matrix_of(const FrozenGraph::Slot& slot) {
  const int stride = slot.layout.stride();
  return {buffers_[slot.buffer].data(), stride, slot.layout.shape.rows(), stride};
}

void FrozenExecutor::run(ThreadPool& pool, const Examples& examples, Row row, float* output) {
  load_inputs(pool, examples, {&row, 1}, matrix_of(graph_.input));
  for (std::size_t index = 0; index < flows_.size(); ++index) {
    const FrozenGraph::Step& step = graph_.steps[index];
    const Operation& operation = *step.operation;
    const Flow& flow = flows_[index];
    if (step.rounded) {
      step.rounded->apply(pool, channel_rows(flow.input(), operation.input),
                          count_channel_rows(operation.input), step.activation,
                          channel_rows(flow.output, operation.output));
    } else if (step.depthwise) {
      step.depthwise->apply(pool, flow.input().data, step.activation, flow.output.data);
    } else {
      operation.forward({.pool = &pool, .rows = operation.input.shape.rows()}, flow);
    }
  }
  const Layout& layout = graph_.output.layout;
  const Strided rows = channel_rows(matrix_of(graph_.output), layout);
  for (int at = 0; at < count_channel_rows(layout); ++at) {
    output = std::copy_n(rows.row(at), layout.shape.channels, output);
  }
}

}  // namespace netling
