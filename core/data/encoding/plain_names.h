#pragma once

#include "data/encoder.h"

namespace netling {

/// Rows of data/reading/plain_rows.h under the names that an encoder reads. A bare list goes by its
/// order, and the keys of an `input` object may come without it. Other tables stay as they are.
Dataset under_plain_names(const Encoder::State& encoder, const Dataset& data);

}  // namespace netling
