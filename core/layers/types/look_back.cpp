#include "ops/look_back.h"
#include "layers/sequences.h"

namespace netling {
namespace {

void build_look_back(Builder& builder, const Settings& settings) {
  require_sequence(builder, settings);
  const Layout input = builder.layout();
  const int steps = settings["steps"].whole();
  // First by itself, so that the product cannot overflow.
  Builder::require_room(settings, Shape::sequence(steps, input.shape.channels));
  Builder::require_room(settings, input.shape.with_units(steps * input.shape.channels));
  builder.apply(ops::look_back(input, steps));
}

}  // namespace

extern const LayerType look_back_type{
    .name = "lookBack",
    .schema = R"({
  "description": "Puts each step beside those just before it, for a dense layer to read together.",
  "sequences": true,
  "properties": {
    "steps": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 3,
      "description": "How many, with its own. Those before the start are zeros."}}})",
    .build = build_look_back,
    .rank = 82,
};

}  // namespace netling
