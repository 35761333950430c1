#include "layers/builder.h"

namespace netling {

extern const LayerType flatten_type{
    .name = "flatten",
    .schema = R"({"description": "Turns an image into a list of numbers.", "images": true,
  "properties": {}})",
    .build = [](Builder& builder, const Settings& /*settings*/) { builder.flatten(); },
    .rank = 70,
};

}  // namespace netling
