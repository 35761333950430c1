#pragma once

#include <span>
#include <vector>

#include "data/encoding/features.h"

namespace netling {

/// Reads one column as the feature's own was read in training, whatever its file made of it. Only
/// an option, or the proof of its own cells, gives it another decimal mark or date order.
FeatureValues read_feature(const Feature& feature, const Table& table, const Column& column,
                           bool match_case, Notes& notes);

/// Finds each feature's column by name and reads it. Refuses a table that lacks any. In `notes`,
/// how the cells were read here takes the place of how the table read them.
std::vector<FeatureValues> read_features(std::span<const Feature> features, const Table& table,
                                         bool match_case, Notes& notes);

/// Notes the columns with many values that are missing, unseen or outside the training range.
void note_drift(std::span<const Feature> features, std::span<const FeatureValues> values,
                std::size_t rows, Notes& notes);

}  // namespace netling
