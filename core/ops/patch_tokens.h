#pragma once

#include "graph/operation.h"

namespace netling::ops {

// The two ends of a vision transformer. Its sequence is a class token and then a token for each
// patch.

/// Makes an aligned image such a sequence, row by row, after a token of zeros. Then it adds its
/// parameter, which is [channels][tokens].
Operation::Shared patch_tokens(Layout image);

/// Makes such a sequence a list of four parts: the class token, and each channel's mean, largest
/// and smallest number over the patches. The channels are whole vectors.
Operation::Shared pool_tokens(Layout sequence);

}  // namespace netling::ops
