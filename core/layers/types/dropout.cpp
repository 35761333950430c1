#include "ops/dropout.h"
#include "layers/builder.h"

namespace netling {
namespace {

void build_dropout(Builder& builder, const Settings& settings) {
  const double rate = settings["rate"].precise();
  if (rate > 0) builder.apply(ops::dropout(builder.layout(), rate, builder.stream()));
}

}  // namespace

extern const LayerType dropout_type{
    .name = "dropout",
    .schema = R"({
  "description": "Silences random inputs during training, against overfitting.",
  "properties": {
    "rate": {"type": "number", "minimum": 0, "exclusiveMaximum": 1, "default": 0.1,
      "description": "The share that is dropped."}}})",
    .build = build_dropout,
    .rank = 20,
};

}  // namespace netling
