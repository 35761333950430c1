#include "layers/sequences.h"
#include "layers/weights.h"
#include "ops/embedding.h"

namespace netling {
namespace {

void build_positions(Builder& builder, const Settings& settings) {
  require_sequence(builder, settings);
  const Layout layout = builder.layout();
  const int table = add_weights(builder, settings, "weight", layout.shape.sizes(),
                                {.deviation = settings["deviation"].number()});
  builder.apply(ops::positions(layout), {table});
}

}  // namespace

extern const LayerType positions_type{
    .name = "positions",
    .schema = R"({
  "description": "Adds a learned list of numbers to each step, by its position.", "sequences": true,
  "properties": {
    "deviation": {"type": "number", "minimum": 0, "maximum": 1e6, "default": 0.02, "advanced": true,
      "description": "Of the normal distribution that the lists start from."}}})",
    .build = build_positions,
    .rank = 81,
};

}  // namespace netling
