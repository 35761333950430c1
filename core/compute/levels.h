#pragma once

#include <cstdint>
#include <span>

namespace netling {

/// Finite numbers as levels from 0 to 255. 0 to 1 is black to white, and a wider range is squeezed
/// into that.
void to_levels(std::span<const float> numbers, std::span<std::uint8_t> levels);

}  // namespace netling
