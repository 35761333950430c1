#include "ops/conv2d.h"
#include "layers/builder.h"
#include "layers/weights.h"
#include "ops/rearrange.h"

namespace netling {
namespace {

void build_conv2d(Builder& builder, const Settings& settings) {
  const Window kernel{settings["kernel"].whole(), settings["stride"].whole()};
  const int filters = settings["filters"].whole();
  const int border = settings["padding"].whole();
  builder.require_image(settings, kernel.size - 2 * border);

  const Shape image = builder.layout().shape;
  const Shape bordered =
      Shape::image(image.height + 2 * border, image.width + 2 * border, image.channels);
  Builder::require_room(settings, bordered);
  Builder::require_room(settings, kernel.over(bordered, filters));
  const std::vector<int> parameters =
      weights_and_biases(builder, settings, {filters, image.channels, kernel.size, kernel.size});
  if (border > 0) builder.apply(ops::pad(builder.layout(), border));
  builder.apply(std::make_shared<ops::Conv2d>(builder.layout(), filters, kernel), parameters);
}

}  // namespace

extern const LayerType conv2d_type{
    .name = "conv2d",
    .schema = R"({
  "description": "Slides small filters over an image.", "images": true,
  "properties": {
    "filters": {"type": "integer", "minimum": 1, "maximum": 4096, "default": 8,
      "description": "The number of filters, and so of output channels."},
    "kernel": {"type": "integer", "minimum": 1, "maximum": 256, "default": 3,
      "description": "The side of each filter, in pixels."},
    "stride": {"type": "integer", "minimum": 1, "maximum": 256, "default": 1, "advanced": true,
      "description": "How many pixels a filter moves at a time."},
    "padding": {"type": "integer", "minimum": 0, "maximum": 256, "default": 0, "advanced": true,
      "description": "Pixels of zeros added on each side."}}})",
    .build = build_conv2d,
    .has_weights = true,
    .has_activation = true,
    .rank = 40,
};

}  // namespace netling
