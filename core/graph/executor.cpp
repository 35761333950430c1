#include "graph/executor.h"

#include <algorithm>

#include "common/error.h"
#include "common/limits.h"
#include "compute/product.h"

namespace netling {
namespace {

/// Adds the gradient of one use to that of all uses: its output's to its input's, for a value, or
/// its second parameter's to its first's.
class SumGradients final : public Operation {
 public:
  constexpr SumGradients() noexcept : Operation({}, {}) {}

  [[nodiscard]] std::string_view kind() const override { return "sumGradients"; }

  void forward(const Pass& /*pass*/, const Flow& /*flow*/) const override {}

  void backward(const Pass& pass, const Flow& flow) const override {
    const Matrix& part = flow.output_gradient;
    if (part.empty()) {
      const std::span<float> sums = flow.gradients[0];
      return add_vectors(flow.gradients[1].data(), sums.data(), sums.data(),
                         static_cast<int>(sums.size()));
    }
    const Work work{.count = pass.rows, .cost = element_cost * pass.rows * part.stride};
    pass.pool->run(work, [&](Piece piece) {
      float* const sums = flow.input_gradient().block(piece.first, piece.count()).data;
      add_vectors(part.block(piece.first, piece.count()).data, sums, sums,
                  piece.count() * part.stride);
    });
  }
};

const SumGradients sum_gradients;

struct SpareGradient final : Workspace {
  explicit SpareGradient(std::size_t size) : numbers(size) {}
  Buffer numbers;
};

void require_memory(const Graph& graph, std::int64_t floats_per_row, int rows) {
  const std::int64_t room = limits::working_bytes / 4 - graph.training_floats();
  if (floats_per_row * padded(rows) <= room) return;
  refuse_at(code::over_limit, {"batchSize"},
            {rows, " rows at a time would take this network past the limit of ",
             limits::working_bytes >> 20, " MB."},
            {"Use at most ", std::max<std::int64_t>(room, 0) / floats_per_row / lanes * lanes,
             ", or a smaller network."});
}

}  // namespace

Executor::Executor(const Graph& graph, const Options& options)
    : capacity_(options.capacity), nodes_(optimise(graph, options.passes)) {
  assert(std::ssize(options.parameters) >= graph.block_size());
  assert(!options.trains || std::ssize(options.gradients) >= graph.learned_size());
  const MemoryPlan plan(graph, nodes_, options.trains);
  std::int64_t floats_per_row = plan.floats_per_row;
  for (const Node& node : nodes_) {
    if (!options.trains || !node.operation) continue;
    floats_per_row += node.operation->workspace_floats() * node.layout.shape.rows();
  }
  require_memory(graph, floats_per_row, capacity_);
  const int rows = padded(capacity_);
  memory_.resize(plan.floats_per_row * rows);
  // Steps point into it, so it has room from the start for a sum at each input and parameter.
  std::size_t most_flows = nodes_.size();
  for (const Node& node : nodes_) most_flows += node.inputs.size() + node.parameters.size();
  flows_.reserve(most_flows);
  flows_.resize(nodes_.size());

  if (std::ranges::any_of(nodes_, [](const Node& node) { return node.layout.is_bag; })) bind_bags();
  const auto is_sequence = [](const Node& node) { return node.layout.shape.is_sequence(); };
  if (std::ranges::any_of(nodes_, is_sequence)) bind_sequences(options);

  const Value loss_input = graph.loss_input();
  std::vector<int> uses_left =
      Graph::count_uses(nodes_, &Node::parameters, graph.parameters.size());
  // The backward steps are listed in the forward order, each node's sums before it, and reversed.
  for (Value value = 0; value <= graph.last(); ++value) {
    const Node& node = nodes_[value];
    Flow& flow = flows_[value];
    bind_values(plan, value);
    if (!node.operation) continue;
    bind_parameters(graph, options, value, uses_left);

    const Step step{node.operation.get(), &flow};
    const bool has_backward = !flow.output_gradient.empty() && value <= loss_input;
    if (!node.skips_forward) (value <= loss_input ? forward_ : finish_).push_back(step);
    if (has_backward && !node.skips_backward) backward_.push_back(step);
    const int each = node.operation->input.shape.rows();
    workspaces_.push_back(node.operation->reserve({.rows = capacity_ * each,
                                                   .threads = options.threads,
                                                   .has_backward = has_backward,
                                                   .passes_back = !flow.input_gradient().empty(),
                                                   .lists = lists_.get(),
                                                   .flow = &flow}));
    flow.workspace = workspaces_.back().get();
  }
  std::ranges::reverse(backward_);

  const Matrix& outputs = values(loss_input);
  const int each = graph.output().shape.rows();
  answers = {graph.loss,
             outputs,
             matrix_at(plan.loss_gradient, outputs.stride, each),
             {matrix_at(plan.targets, 0, each).data, outputs.rows, graph.output().shape.channels,
              outputs.rows},
             matrix_at(plan.row_weights, 1, each).data};
}

Executor::Executor(Executor&& other) noexcept = default;
Executor::~Executor() = default;

Matrix Executor::matrix_at(MemoryPlan::Place place, int stride, int each) {
  if (place == MemoryPlan::nowhere) return {};
  const int rows = padded(capacity_);
  return {memory_.data() + place * rows, stride, rows * each, stride};
}

void Executor::bind_values(const MemoryPlan& plan, Value value) {
  const Node& node = nodes_[value];
  const MemoryPlan::Places& places = plan.places[value];
  Flow& flow = flows_[value];
  flow.output = matrix_at(places.value, node.layout.stride(), node.layout.shape.rows());
  flow.output_gradient = matrix_at(places.gradient, node.layout.stride(), node.layout.shape.rows());
  for (std::size_t at = 0; at < node.inputs.size(); ++at) {
    const Flow& source = flows_[node.inputs[at]];
    flow.inputs[at] = source.output;
    flow.input_gradients[at] = matrix_at(places.input_gradients[at], source.output.stride,
                                         nodes_[node.inputs[at]].layout.shape.rows());
    if (flow.input_gradients[at].data == source.output_gradient.data) continue;
    Flow& sum = add_sum();
    if (nodes_[node.inputs[at]].layout.shape.is_sequence()) sum.sequences = sequences_;
    sum.input_gradients[0] = source.output_gradient;
    sum.output_gradient = flow.input_gradients[at];
  }
  flow.output_activation = node.output_activation;
  if (!flow.input_gradient().empty()) flow.input_activation = node.input_activation;
}

/// As with values, a parameter's last use writes its gradient and the others are added to that. The
/// gradient of a frozen one is written apart, and left there.
void Executor::bind_parameters(const Graph& graph, const Options& options, Value value,
                               std::vector<int>& uses_left) {
  const Node& node = nodes_[value];
  Flow& flow = flows_[value];
  flow.learns = graph.learns(node);
  for (std::size_t at = 0; at < node.parameters.size(); ++at) {
    const Parameter& parameter = graph.parameters[node.parameters[at]];
    flow.parameters[at] = parameter.in(options.parameters);
    if (parameter.is_fused) flow.fused_group = parameter.group;
    if (flow.output_gradient.empty() || parameter.kind == Parameter::Kind::statistics) continue;
    if (--uses_left[node.parameters[at]] == 0 && parameter.learns()) {
      flow.gradients[at] = parameter.in(options.gradients);
      continue;
    }
    auto spare = std::make_unique<SpareGradient>(flow.parameters[at].size());
    flow.gradients[at] = spare->numbers;
    workspaces_.push_back(std::move(spare));
    if (parameter.learns())
      add_sum().gradients = {parameter.in(options.gradients), flow.gradients[at]};
  }
}

Flow& Executor::add_sum() {
  assert(flows_.size() < flows_.capacity());
  backward_.push_back({&sum_gradients, &flows_.emplace_back()});
  return flows_.back();
}

void Executor::clear() {
  std::ranges::fill(memory_, 0.0F);
  answers.forget();
}

}  // namespace netling
