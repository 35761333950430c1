#pragma once

#include <string_view>

#include "data/reading/numbers.h"

namespace netling {

/// Reads a number with what people write around it: a currency or percent sign, an accountant's
/// minus, a detection limit, a flag. It is the part of read_number() that few cells need.
NumberReading read_adorned(std::string_view cell);

/// `cell` without a footnote mark at its end: `*`, `†`, `[a]`, `(p)` or `¹`.
std::string_view without_footnote(std::string_view cell);

}  // namespace netling
