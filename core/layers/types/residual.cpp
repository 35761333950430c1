#include <string>

#include "layers/builder.h"
#include "ops/add.h"

namespace netling {
namespace {

void build_residual(Builder& builder, const Settings& settings) {
  builder.align();
  const Value input = builder.value();
  const Shape shape = builder.layout().shape;
  builder.build(settings["layers"]);
  if (builder.layout().shape != shape) {
    const std::string remedy =
        shape.is_image ? join({"Keep the image's size with padding, and end with ", shape.channels,
                               " filters."})
        : shape.steps != builder.layout().shape.steps
            ? "Move what pools or flattens the steps out of it."
            : join({"End its layers with a dense layer of ", shape.channels, " units."});
    settings.refuse(
        {"residual adds what its layers give to what they take, but they take ",
         shape_in_words(shape), " and give ", shape_in_words(builder.layout().shape), "."},
        {remedy});
  }
  builder.align();
  builder.apply(ops::add(builder.layout()), {}, {input});
}

}  // namespace

extern const LayerType residual_type{
    .name = "residual",
    .schema = R"({
  "description": "Adds what its own layers give to their input, which lets deep networks train.",
  "required": ["layers"],
  "properties": {
    "layers": {"type": "array", "minItems": 1, "items": {"$ref": "#/properties/layers/items"},
      "examples": [[{"type": "layerNorm"}]],
      "description": "Its layers in order. They must give the shape that they take."}}})",
    .build = build_residual,
    .has_activation = true,
    .rank = 34,
};

}  // namespace netling
