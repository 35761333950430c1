#include "layers/sequences.h"
#include "ops/steps.h"

namespace netling {
namespace {

void build_time_pool(Builder& builder, const Settings& settings) {
  require_sequence(builder, settings);
  const std::string_view take = settings["take"].text();
  builder.apply(ops::time_pool(builder.layout(), take == "mean"   ? ops::TimePool::mean
                                                 : take == "max"  ? ops::TimePool::max
                                                 : take == "last" ? ops::TimePool::last
                                                                  : ops::TimePool::first));
}

}  // namespace

extern const LayerType time_pool_type{
    .name = "timePool",
    .schema = R"({
  "description": "Turns a sequence into one list, over the steps that each row has.",
  "sequences": true,
  "properties": {
    "take": {"enum": ["mean", "max", "last", "first"], "default": "mean",
      "description": "Each unit's mean or largest number, or one of the steps."}}})",
    .build = build_time_pool,
    .rank = 90,
};

}  // namespace netling
