#pragma once

#include <cstdint>
#include <span>

#include "compute/matrix.h"

namespace netling {

/// Copies some rows of `source`, [any][size], into `batch`. It may fill the rest of a row's last
/// vector with the numbers that follow. Each row is multiplied by its own of `factors`, if any.
void gather(std::span<const float> source, int size, std::span<const float> factors,
            std::span<const std::uint32_t> rows, Strided batch);
void gather(std::span<const std::uint8_t> source, int size, std::span<const float> factors,
            std::span<const std::uint32_t> rows, Strided batch);

}  // namespace netling
