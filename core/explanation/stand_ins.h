#pragma once

#include <span>

#include "data/encoding/feature_rows.h"

namespace netling {

/// Makes a model's background from some `rows` of its training data, of which `examples` has the
/// encoded inputs and answers.
///
/// Each column gets 32 values that are spread as its own are, and none of which is one person's. A
/// made-up row stands for a group of ten or more similar rows, and takes the value that ranks as
/// the group does. So columns still go together much as they do in the data.
FeatureRows make_stand_ins(const Encoder& encoder, const Dataset& data, const Examples& examples,
                           std::span<const Row> rows);

}  // namespace netling
