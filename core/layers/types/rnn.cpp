#include "layers/sequences.h"

namespace netling {
namespace {

void build_rnn(Builder& builder, const Settings& settings) {
  build_recurrent(builder, settings, rnn_cell());
}

}  // namespace

extern const LayerType rnn_type{
    .name = "rnn",
    .schema = R"({
  "description": "Reads a sequence step by step, and carries a hidden state through tanh.",
  "sequences": true, "required": ["units"], "properties": {}})",
    .build = build_rnn,
    .rank = 85,
    .shared_settings = recurrent_settings,
};

}  // namespace netling
