#include "layers/sequences.h"

namespace netling {
namespace {

void build_lstm(Builder& builder, const Settings& settings) {
  build_recurrent(builder, settings, lstm_cell());
}

}  // namespace

extern const LayerType lstm_type{
    .name = "lstm",
    .schema = R"({
  "description": "A recurrent layer with gates and a memory of its own, for long sequences.",
  "sequences": true, "required": ["units"], "properties": {}})",
    .build = build_lstm,
    .rank = 87,
    .shared_settings = recurrent_settings,
};

}  // namespace netling
