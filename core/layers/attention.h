#pragma once

// What the layers `attention` and `transformer` have in common.

#include <string_view>

#include "layers/builder.h"

namespace netling {

inline constexpr const char* attention_settings = R"({
  "heads": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 4,
    "description": "How many ways it looks at once. They share out the units evenly."},
  "causal": {"type": "boolean",
    "description": "Whether a step sees only itself and earlier steps. If absent, it does so in a language model."},
  "rotary": {"type": "boolean", "default": true,
    "description": "Turns queries and keys by their positions, so that it knows how far apart steps are."},
  "queryKeyNorm": {"type": "boolean", "default": false, "advanced": true,
    "description": "Divides each head's queries and keys by their root mean square."},
  "bias": {"type": "boolean", "default": true, "advanced": true,
    "description": "Whether it has biases."},
  "deviation": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e6, "advanced": true,
    "description": "Of a normal distribution for the weights to start from. If absent, they lie within ±1 / √inputs."},
  "outputDeviation": {"type": "number", "minimum": 0, "maximum": 1e6, "advanced": true,
    "description": "Takes the place of deviation for the weights that give an output. With 0 it first gives nothing."}})";

/// A linear operation within such a layer.
struct Projection {
  std::string_view prefix;
  int units = 0;
  bool gives_output = false;
};

void project(Builder& builder, const Settings& settings, Projection projection);

/// Appends the projection `qkv`, the attention itself, and the projection `out`.
void attend(Builder& builder, const Settings& settings);

}  // namespace netling
