#pragma once

#include <string_view>

#include "data/language/text_split.h"

namespace netling {

/// Running text counts as copied where this many bytes in a row are in the training text: seven or
/// eight English words, or thirteen Chinese characters. In a short text fewer are enough.
inline constexpr int recited_bytes = 40;

/// The share of `sample` that is copied from the training part: of its items, or of its bytes. It
/// takes one pass over that part.
double recited_share(std::string_view sample, const TextSplit& split);

}  // namespace netling
