#include "common/limits.h"
#include "layers/activations.h"
#include "layers/attention.h"
#include "layers/sequences.h"
#include "layers/weights.h"
#include "ops/add.h"
#include "ops/dropout.h"
#include "ops/layer_norm.h"

namespace netling {
namespace {

/// Appends x + dropout(branch(norm(x))). `half` is 1 or 2.
template <class Branch>
void add_branch(Builder& builder, const Settings& settings, int half, Branch branch) {
  constexpr double epsilon = 1e-5;
  const Value input = builder.value();
  const Layout layout = builder.layout();
  const bool centres = settings["norm"].text() == "layerNorm";
  builder.apply(
      centres ? ops::layer_norm(layout, epsilon) : ops::rms_norm(layout, epsilon),
      settings["normWeights"].flag()
          ? scales_and_shifts(builder, join({"norm", half, "."}), centres && has_biases(settings))
          : std::vector<int>());
  branch();
  if (const double rate = settings["dropout"].precise(); rate > 0) {
    const int stream = builder.stream() + half * static_cast<int>(limits::layers);
    builder.apply(ops::dropout(layout, rate, stream));
  }
  builder.apply(ops::add(layout), {}, {input});
}

void build_transformer(Builder& builder, const Settings& settings) {
  require_sequence(builder, settings);
  const int width = builder.layout().shape.channels;
  add_branch(builder, settings, 1, [&] { attend(builder, settings); });
  add_branch(builder, settings, 2, [&] {
    project(builder, settings, {"up.", settings["expansion"].whole() * width});
    activate(builder, settings["between"]);
    project(builder, settings, {"down.", width, true});
  });
}

}  // namespace

extern const LayerType transformer_type{
    .name = "transformer",
    .schema = R"({
  "description": "One block: attention and then two dense layers, each after a norm and added to its input.",
  "sequences": true,
  "properties": {
    "expansion": {"type": "integer", "minimum": 1, "maximum": 32, "default": 4,
      "description": "How many times wider its first dense layer is."},
    "between": {"enum": ["gelu", "relu", "squaredRelu"], "default": "gelu",
      "description": "That layer's activation. The zeros of the two ReLUs are skipped, which is faster."},
    "dropout": {"type": "number", "minimum": 0, "exclusiveMaximum": 1, "default": 0,
      "description": "The share that is dropped of what it adds, during training."},
    "norm": {"enum": ["layerNorm", "rmsNorm"], "default": "layerNorm", "advanced": true,
      "description": "The kind of its two norms."},
    "normWeights": {"type": "boolean", "default": true, "advanced": true,
      "description": "Whether they have learned weights."}}})",
    .build = build_transformer,
    .rank = 84,
    .shared_settings = attention_settings,
};

}  // namespace netling
