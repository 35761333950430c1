#include "layers/builder.h"
#include "ops/steps.h"

namespace netling {
namespace {

void build_flatten(Builder& builder, const Settings& /*settings*/) {
  if (!builder.layout().shape.is_sequence()) return builder.flatten();
  builder.apply(ops::flatten_steps(builder.layout()));
}

}  // namespace

extern const LayerType flatten_type{
    .name = "flatten",
    .schema = R"({"description": "Turns an image or a sequence into a list of numbers.",
  "images": true, "properties": {}})",
    .build = build_flatten,
    .rank = 70,
};

}  // namespace netling
