#include "ops/embedding.h"
#include "layers/weights.h"

namespace netling {
namespace {

void build_embedding(Builder& builder, const Settings& settings) {
  const Layout indices = builder.layout();
  if (indices.choices == 0) {
    settings.refuse({"embedding needs characters, but ", builder.source(), " gives ",
                     shape_in_words(indices.shape), "."},
                    {"Make it the first layer, on a text. For numbers, use a dense layer."});
  }
  const int units = settings["units"].whole();
  Builder::require_room(settings, indices.shape.with_units(units));
  const int table = add_weights(builder, settings, "weight", {indices.choices, units},
                                {.deviation = settings["deviation"].number()});
  builder.apply(ops::embedding(indices, units), {table});
}

}  // namespace

extern const LayerType embedding_type{
    .name = "embedding",
    .schema = R"({
  "description": "Looks up a learned list of numbers for each character.", "sequences": true,
  "properties": {
    "units": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 32,
      "description": "The length of each list."},
    "deviation": {"type": "number", "minimum": 0, "maximum": 1e6, "default": 1, "advanced": true,
      "description": "Of the normal distribution that the lists start from."}}})",
    .build = build_embedding,
    .rank = 80,
};

}  // namespace netling
