#include "network/builder.h"

#include <array>
#include <utility>

#include "common/limits.h"
#include "network/layers/activation.h"
#include "network/layers/batch_norm.h"
#include "network/layers/conv2d.h"
#include "network/layers/dense.h"
#include "network/layers/dropout.h"
#include "network/layers/pool2d.h"
#include "network/layers/rearrange.h"

namespace netling {

std::span<const LayerType* const> layer_types() {
  static constexpr std::array table{
      &dense_type,      &dropout_type,        &batch_norm_type, &conv2d_type,
      &max_pool2d_type, &average_pool2d_type, &flatten_type,
  };
  return table;
}

Builder::Builder(Shape input, const Registry& registry, bool may_merge)
    : registry_(registry), layout_(Layout::compact(input)), may_merge_(may_merge) {}

void Builder::build(const Settings& settings, int index) {
  index_ = index;
  const bool was_image = layout_.shape.is_image;
  for (const LayerType* type : layer_types()) {
    if (settings.type() != type->name) continue;
    type->build(*this, settings);
    if (type->has_activation) add_activation(*this, settings["activation"]);
    source_ = join({settings.place(), " (", type->name, ")"});
    if (was_image && !layout_.shape.is_image) advice_ = join({"Move ", type->name, " after it."});
    return;
  }
  settings.refuse({"there is no layer named \"", settings.type(), "\"."});
}

void Builder::add(std::unique_ptr<Layer> layer) {
  layer->index = index_;
  layout_ = layer->output;
  layers.push_back(std::move(layer));
}

void Builder::require_image(const Settings& settings, int side) const {
  const Shape shape = layout_.shape;
  if (!shape.is_image) {
    settings.refuse({settings.type(), " needs an image, but ", source_, " gives ", shape.channels,
                     " numbers. ", advice_});
  }
  if (shape.height < side || shape.width < side) {
    settings.refuse({settings.type(), " needs an image of at least ", side, "×", side, ", but ",
                     source_, " gives ", shape.height, "×", shape.width,
                     ". Make its window smaller, or remove a layer before it."});
  }
}

void Builder::require_room(const Settings& settings, Shape shape) {
  // A batch is at least one vector of rows, and holds each number and its gradient.
  constexpr double most = double{limits::working_bytes} / (2 * lanes * sizeof(float));
  if (static_cast<double>(shape.height) * shape.width * (shape.channels + lanes - 1.0) > most) {
    settings.refuse({"one example would take ", shape.height, "×", shape.width, "×", shape.channels,
                     " numbers here, and the limit is ", most,
                     ". Use smaller images, fewer filters or a stride."},
                    code::over_limit);
  }
}

}  // namespace netling
