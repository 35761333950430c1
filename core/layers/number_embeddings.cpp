#include "layers/number_embeddings.h"

#include <cmath>
#include <utility>
#include <vector>

#include "ops/input_scale.h"
#include "ops/number_embedding.h"

// The rates and first weights were tuned on the tables that docs/performance.md describes.
namespace netling {
namespace {

/// Adds parameters whose names start with `numbers.`, and which learn at one rate.
class EmbeddingGroup {
 public:
  /// `rate` multiplies the learning rate.
  EmbeddingGroup(Graph& graph, float rate)
      : graph_(graph), index_(static_cast<int>(graph.groups.size())) {
    graph.groups.push_back({.rate = rate});
  }

  [[nodiscard]] int add(const char* name, std::vector<int> shape, Parameter::Kind kind,
                        Initial initial = {}) const {
    Parameter parameter(join({"numbers.", name}), std::move(shape), kind, std::move(initial));
    parameter.group = index_;
    return graph_.add_parameter(std::move(parameter));
  }

 private:
  Graph& graph_;
  int index_;
};

Value add_piecewise_linear(Graph& graph, Value list, std::span<const NumberInput> numbers) {
  const EmbeddingGroup group(graph, 2);
  const auto count = static_cast<int>(numbers.size());
  std::vector<float> knots = ops::knot_table(numbers);
  const auto size = static_cast<int>(knots.size());
  return graph.add(ops::piecewise_linear(graph.nodes[list].layout, numbers), {list},
                   {group.add("embedding.weight", {ops::embedding_width, count, size / count - 1},
                              Parameter::Kind::weights, {.deviation = 0.3F}),
                    group.add("embedding.knots", {size}, Parameter::Kind::statistics,
                              {.given = std::move(knots)})});
}

Value add_periodic(Graph& graph, Value list, std::span<const NumberInput> numbers) {
  constexpr int waves = 16;
  const EmbeddingGroup group(graph, 1);
  const auto count = static_cast<int>(numbers.size());
  const float bound = 1 / std::sqrt(float{waves});
  return graph.add(ops::periodic(graph.nodes[list].layout, numbers, waves), {list},
                   {group.add("embedding.weight", {ops::embedding_width, count, waves},
                              Parameter::Kind::weights, {.low = -bound, .high = bound}),
                    group.add("embedding.frequency", {count * waves}, Parameter::Kind::unpenalised,
                              {.deviation = 0.2F}),
                    group.add("embedding.phase", {count * waves}, Parameter::Kind::unpenalised,
                              {.low = 0, .high = 1})});
}

Value add_exact_values(Graph& graph, Value embedded, std::span<const NumberInput> numbers) {
  int count = 0;
  for (const NumberInput& number : numbers) count += static_cast<int>(number.exact.size());
  if (count == 0) return embedded;
  const EmbeddingGroup group(graph, 1);
  return graph.add(
      ops::exact_values(graph.nodes[embedded].layout, numbers), {embedded},
      {group.add("exact.weight", {ops::embedding_width, count}, Parameter::Kind::weights)});
}

Value add_input_scale(Graph& graph, Value list, std::span<const NumberInput> numbers) {
  // It learns fast, so that useless inputs fade before the layers have fitted their noise.
  const EmbeddingGroup group(graph, 4);
  const Layout layout = graph.nodes[list].layout;
  return graph.add(ops::input_scale(layout, numbers), {list},
                   {group.add("scale.weight", {layout.shape.channels}, Parameter::Kind::unpenalised,
                              Initial::ones())});
}

}  // namespace

Value embed_numbers(Graph& graph, Value list, std::span<const NumberInput> numbers,
                    const Settings& type, int member) {
  if (type.text() == "none") return list;
  if (graph.nodes[list].layout.shape.is_image) {
    type.refuse({"is for tables, but the data is images."}, {"Remove embeddings."});
  }
  std::vector<NumberInput> embedded;
  for (const NumberInput& number : numbers) {
    if (number.knots.empty()) continue;
    embedded.push_back(number);
    for (int part = 1; part <= ops::embedding_width; ++part) {
      graph.embedding_names.push_back(join({number.name, " embedding ", part}));
    }
  }
  if (!embedded.empty()) {
    const bool is_periodic =
        type.text() == "periodic" || (type.text() == "mixed" && member % 4 == 3);
    list = (is_periodic ? add_periodic : add_piecewise_linear)(graph, list, embedded);
    list = add_exact_values(graph, list, embedded);
  }
  return add_input_scale(graph, list, numbers);
}

}  // namespace netling
