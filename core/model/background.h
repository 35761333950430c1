#pragma once

#include <cstddef>

#include "common/json.h"
#include "data/encoding/feature_rows.h"

// A model's background is a few made-up rows that stand in for its training rows. An explanation
// compares a row with them. explanation/stand_ins.h makes them.
namespace netling {

inline constexpr std::size_t background_rows = 32;

/// Pictures and sequences have none.
bool can_have_background(const Encoder& encoder);

/// For a model that has none: one row of each column's typical value, and no texts.
FeatureRows typical_row(const Encoder& encoder);

/// docs/model-file.md describes the JSON.
Json write_background(const FeatureRows& background, const Encoder& encoder);
FeatureRows read_background(const Json& json, const Encoder& encoder);

/// Adds a text that has these terms of a feature's vocabulary, each once.
void append_terms(FeatureColumn& column, const Feature& feature, std::span<const int> terms);
void append_missing_text(FeatureColumn& column);

}  // namespace netling
