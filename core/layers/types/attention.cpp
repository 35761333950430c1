#include "layers/attention.h"
#include "layers/sequences.h"

namespace netling {
namespace {

void build_attention(Builder& builder, const Settings& settings) {
  require_sequence(builder, settings);
  attend(builder, settings);
}

}  // namespace

extern const LayerType attention_type{
    .name = "attention",
    .schema = R"({
  "description": "Lets each step of a sequence gather from the steps that matter to it.",
  "sequences": true, "properties": {}})",
    .build = build_attention,
    .rank = 83,
    .shared_settings = attention_settings,
};

}  // namespace netling
