#pragma once

#include <string>
#include <string_view>

namespace netling {

/// SHA-256 (FIPS 180-4) in lower-case hexadecimal, as `sha256sum` and the hub print it.
std::string sha256(std::string_view bytes);

}  // namespace netling
