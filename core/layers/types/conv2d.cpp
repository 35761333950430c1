#include <numeric>

#include "layers/builder.h"
#include "layers/weights.h"
#include "ops/conv2d.h"
#include "ops/pad.h"

namespace netling {
namespace {

int groups_of(const Settings& settings, int channels, int filters) {
  const int groups = settings.has("groups") ? settings["groups"].whole() : 1;
  if (channels % groups != 0 || filters % groups != 0) {
    const int most = std::gcd(channels, filters);
    settings["groups"].refuse(
        {groups, " groups cannot share ", channels, channels == 1 ? " channel" : " channels",
         " and ", filters, filters == 1 ? " filter" : " filters", " equally."},
        {"Use ", most, most > 1 ? ", or a number that divides it." : "."});
  }
  return groups;
}

void build_conv2d(Builder& builder, const Settings& settings) {
  const Window kernel{settings["kernel"].whole(), settings["stride"].whole()};
  const int filters = settings["filters"].whole();
  const Settings padding = settings["padding"];
  const int extra = padding.is_text() ? kernel.size - 1 : 2 * padding.whole();
  builder.require_image(settings, kernel.size - extra);

  const Shape image = builder.layout().shape;
  const int groups = groups_of(settings, image.channels, filters);
  const Shape bordered = Shape::image(image.height + extra, image.width + extra, image.channels);
  Builder::require_room(settings, bordered);
  Builder::require_room(settings, kernel.over(bordered, filters));
  const std::vector<int> parameters = weights_and_biases(
      builder, settings, {filters, image.channels / groups, kernel.size, kernel.size});
  if (groups > 1) builder.align();
  if (extra > 0) builder.apply(ops::pad(builder.layout(), extra));
  builder.apply(ops::conv2d(builder.layout(), filters, kernel, groups), parameters);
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
    "padding": {"default": 0, "advanced": true,
      "description": "Pixels of zeros added on each side. With \"same\", only the stride shrinks the image.",
      "anyOf": [{"type": "integer", "minimum": 0, "maximum": 256},
        {"type": "string", "enum": ["same"]}]},
    "groups": {"type": "integer", "minimum": 1, "maximum": 4096, "default": 1, "advanced": true,
      "description": "Splits the channels and the filters into this many separate convolutions. One for each channel is depthwise."}}})",
    .build = build_conv2d,
    .has_weights = true,
    .has_activation = true,
    .rank = 40,
};

}  // namespace netling
