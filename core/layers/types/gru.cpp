#include "layers/sequences.h"

namespace netling {
namespace {

void build_gru(Builder& builder, const Settings& settings) {
  build_recurrent(builder, settings, gru_cell());
}

}  // namespace

extern const LayerType gru_type{
    .name = "gru",
    .schema = R"({
  "description": "A recurrent layer whose gates choose what to keep of its hidden state.",
  "sequences": true, "required": ["units"], "properties": {}})",
    .build = build_gru,
    .rank = 86,
    .shared_settings = recurrent_settings,
};

}  // namespace netling
