#pragma once

#include <string>
#include <string_view>

namespace netling {

/// Well-formed UTF-8 with its letter case folded, in Unicode's normal form KD.
std::string fold_unicode(std::string_view text);

}  // namespace netling
