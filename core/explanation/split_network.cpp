#include "explanation/split_network.h"

#include <algorithm>
#include <numeric>
#include <string_view>

#include "data/characters.h"
#include "data/encoding/state.h"
#include "graph/batch.h"
#include "ops/number_embedding.h"

namespace netling {
namespace {

constexpr int head_rows = 24;

/// Follows the encoder's inputs to the first product, and gives that with the column of each of its
/// inputs in `owners`. It gives 0 if it meets an operation that may mix columns.
Value find_cut(const Graph& graph, const Encoder& encoder, std::vector<int>& owners) {
  const std::vector<Feature>& features = encoder.state().features;
  for (int column = 0; column < std::ssize(features); ++column) {
    owners.insert(owners.end(), features[column].width(), column);
  }
  const Inputs inputs = encoder.inputs();
  std::size_t next_bag = 0;
  Value list = 0;
  for (Value value = 1; value <= graph.last(); ++value) {
    const Node& node = graph.nodes[value];
    if (node.layout.is_bag) continue;
    // Derived inputs, which have no one column, show in the size.
    const bool is_known =
        graph.nodes[list].layout.shape == Shape::flat(static_cast<int>(owners.size()));
    if (!is_known || !node.operation || node.inputs.front() != list) return 0;
    const std::string_view kind = node.operation->kind();
    if (kind == "linear") return value;
    if (is_one_of(kind, "piecewiseLinear periodic")) {
      for (const NumberInput& number : inputs.numbers) {
        const int column = owners[number.place];
        if (!number.knots.empty()) owners.insert(owners.end(), ops::embedding_width, column);
      }
    } else if (kind == "embeddingBag") {
      const BagInput& bag = inputs.bags[next_bag++];
      owners.insert(owners.end(), bag.embedding.width, bag.column);
    } else if (!is_one_of(kind, "exactValues inputScale dropout batchNorm")) {
      return 0;
    }
    list = value;
  }
  return 0;
}

/// The whole graph, but for that nothing overwrites what enters and leaves the cut.
Executor head_of(Network& network, Value cut) {
  Graph graph = network.graph();
  graph.nodes[cut].is_kept = true;
  graph.nodes[graph.nodes[cut].inputs.front()].is_kept = true;
  return {graph, {head_rows, 1, network.passes(), network.parameters()}};
}

std::unique_ptr<Network> tail_of(Network& network, Value cut) {
  const Graph& whole = network.graph();
  Graph graph;
  graph.loss = whole.loss;
  graph.add_input(whole.nodes[cut].layout);
  std::vector<Tensor> tensors;
  for (Node node : std::span(whole.nodes).subspan(cut + 1)) {
    for (Value& input : node.inputs) input -= cut;
    for (int& index : node.parameters) {
      Parameter parameter = whole.parameters[index];
      const auto known = std::ranges::find(tensors, parameter.name, &Tensor::name);
      index = static_cast<int>(known - tensors.begin());
      if (known != tensors.end()) continue;
      tensors.push_back(
          {parameter.name, parameter.shape, parameter.read(network.parameters().data())});
      parameter.group = 0;
      graph.add_parameter(std::move(parameter));
    }
    graph.nodes.push_back(std::move(node));
  }
  graph.place_parameters();
  auto tail = std::make_unique<Network>(std::move(graph), 0, network.pass().pool, network.passes());
  tail->load(tensors);
  return tail;
}

}  // namespace

std::unique_ptr<SplitNetwork> SplitNetwork::of(Network& network, const Encoder& encoder) {
  const Graph& graph = network.graph();
  std::vector<int> owners;
  const Value cut = find_cut(graph, encoder, owners);
  if (cut == 0) return nullptr;
  for (const Node& node : std::span(graph.nodes).subspan(cut + 1)) {
    if (node.inputs.empty() || std::ranges::min(node.inputs) < cut) return nullptr;
  }
  return std::make_unique<SplitNetwork>(network, cut, owners, encoder.state().features.size());
}

SplitNetwork::SplitNetwork(Network& network, Value cut, std::span<const int> owners,
                           std::size_t columns)
    : network_(network),
      cut_(cut),
      before_cut_(network.graph().nodes[cut].inputs.front()),
      inputs_(owners.size()),
      units_(network.graph().nodes[cut].layout.shape.channels),
      head_(head_of(network, cut)),
      tail_(tail_of(network, cut)),
      places_(columns),
      running_(units_) {
  const Graph& graph = network.graph();
  const Parameter& weights = graph.parameters[graph.nodes[cut].parameters.front()];
  weights_.reserve(inputs_ * units_);
  for (int input = 0; input < std::ssize(owners); ++input) {
    places_[owners[input]].push_back(input);
    for (int unit = 0; unit < static_cast<int>(units_); ++unit) {
      weights_.push_back(network.parameters()[weights.at(unit, input)]);
    }
  }
}

void SplitNetwork::load(const Examples& examples) {
  const std::vector<Node>& nodes = network_.graph().nodes;
  row_inputs_.resize(examples.count * inputs_);
  row_sums_.resize(examples.count * units_);
  Pass pass = network_.pass(false);
  std::vector<Row> rows;
  for (std::size_t first = 0; first < examples.count; first += head_rows) {
    rows.resize(std::min<std::size_t>(head_rows, examples.count - first));
    std::iota(rows.begin(), rows.end(), static_cast<Row>(first));
    pass.rows = static_cast<int>(rows.size());
    head_.load(*pass.pool, examples, rows);
    head_.forward(pass);
    copy_out(head_.values(before_cut_), nodes[before_cut_].layout, pass.rows,
             &row_inputs_[first * inputs_]);
    copy_out(head_.values(cut_), nodes[cut_].layout, pass.rows, &row_sums_[first * units_]);
  }
}

[[gnu::noinline]] void SplitNetwork::apply(const Swap& swap) {
  double* const running = running_.data();
  const std::size_t units = units_;
  if (swap.restarts) std::copy_n(&row_sums_[swap.from * units], units, running);
  for (const int input : places_[swap.column]) {
    const double change = static_cast<double>(row_inputs_[swap.to * inputs_ + input]) -
                          row_inputs_[swap.from * inputs_ + input];
    if (change == 0) continue;
    const float* const weights = &weights_[input * units];
    for (std::size_t unit = 0; unit < units; ++unit) running[unit] += change * weights[unit];
  }
}

Examples SplitNetwork::sums_after(std::span<const Swap> swaps) {
  sums_.resize(swaps.size() * units_);
  float* next = sums_.data();
  for (const Swap& swap : swaps) {
    apply(swap);
    for (const double sum : running_) *next++ = static_cast<float>(sum);
  }
  return {.shape = Shape::flat(static_cast<int>(units_)), .count = swaps.size(), .values = sums_};
}

}  // namespace netling
