#pragma once

#include <span>
#include <vector>

#include "data/encoder.h"
#include "data/encoding/features.h"

// The features that give a bag of indices: texts, and categories that are embedded.
namespace netling {

/// Makes a feature embedded, once it has its categories. They then have no slots.
void embed_categories(Feature& feature, bool match_case);

/// The different texts of a column, with `marks` for missing unless the column's file states any.
/// Only cells that are the same in every byte share a code, so no row depends on another.
struct ColumnTexts {
  ColumnTexts(const Column& column, const MissingMarks& marks);

  Distinct values;
  Cells spelt;                          ///< Holds the texts of a column that has no cells.
  std::vector<std::string_view> texts;  ///< For each code.
};

/// For a feature that has_bags().
FeatureValues read_bags(const Feature& feature, const Column& column);

/// What stands for a text's length among the inputs, before scaling.
double text_length_input(Nonzeros::List bag);

/// The part of encode_features() that sets `encoded.bags`.
void encode_bags(std::span<const Feature> features, std::span<const FeatureValues> values,
                 Encoded& encoded);

BagInput bag_input(const Feature& feature, int column);

}  // namespace netling
