#include "layers/sequences.h"

#include <cmath>

#include "layers/weights.h"
#include "ops/linear.h"
#include "ops/recurrence.h"
#include "ops/steps.h"

namespace netling {

void require_sequence(const Builder& builder, const Settings& settings) {
  const Shape shape = builder.layout().shape;
  if (shape.is_sequence()) return;
  const bool had_steps = builder.graph().nodes.front().layout.shape.is_sequence();
  settings.refuse({settings.type(), " needs a sequence, but ", builder.source(), " gives ",
                   shape_in_words(shape), "."},
                  {had_steps ? "Move it before the layer that pools or flattens the steps."
                             : "Give a text, or arrays with a shape of [steps, features]."});
}

void require_numbers(const Builder& builder, const Settings& settings) {
  if (builder.layout().choices == 0 || settings.type() == "embedding") return;
  settings.refuse({settings.type(), " needs numbers, but the data gives characters."},
                  {R"(Begin with a layer such as {"type": "embedding", "units": 32}.)"});
}

void require_causal(const Builder& builder, const Settings& settings, Value first) {
  for (Value value = first; value <= builder.value(); ++value) {
    const Operation::Shared& operation = builder.graph().nodes[value].operation;
    if (!operation || !(operation->looks_ahead() || operation->compares_rows())) continue;
    settings.refuse({settings.type(), " would see the characters that the network is to predict."},
                    {operation->compares_rows() ? "Use layerNorm."
                     : settings.has("causal")   ? "Set causal to true."
                                                : "Remove it, or use lookBack."});
  }
}

void pool_for_answer(Builder& builder) {
  if (builder.predicts_next() || builder.layout().choices > 0) return;
  ops::TimePool take = ops::TimePool::mean;
  for (const Node& node : builder.graph().nodes) {
    const std::string_view kind = node.operation ? node.operation->kind() : "";
    if (kind != "recurrence" && kind != "attention") continue;
    take = node.operation->looks_ahead() ? ops::TimePool::mean : ops::TimePool::last;
  }
  builder.apply(ops::time_pool(builder.layout(), take));
}

/// The parameters have the names and the starting range of a one-layer module of PyTorch's.
void build_recurrent(Builder& builder, const Settings& settings, const Cell& cell) {
  require_sequence(builder, settings);
  const Layout input = builder.layout();
  const int units = settings["units"].whole();
  const int sums = cell.gates * units;
  Builder::require_room(settings, input.shape.with_units(sums));
  const Initial initial = Initial::within(1 / std::sqrt(static_cast<float>(units)));
  const auto parameters = [&](const char* suffix, int inputs) {
    return std::vector{
        add_weights(builder, settings, join({"weight", suffix}), {sums, inputs}, initial),
        builder.parameter(join({"bias", suffix}), {sums}, Parameter::Kind::unpenalised, initial)};
  };
  builder.apply(std::make_shared<ops::Linear>(input, sums),
                parameters("_ih_l0", input.shape.channels));
  builder.apply(ops::recurrence(builder.layout(), cell), parameters("_hh_l0", units));
}

}  // namespace netling
