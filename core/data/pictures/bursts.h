#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/dataset.h"

namespace netling {

/// Pictures of one class that are almost the same, as those of a camera's burst are.
struct Bursts {
  /// For each row, a code that its burst shares. It is negative for a picture that is in none.
  std::vector<std::int32_t> codes;
  /// The classes that are too nearly one burst to hold a whole one out. Their codes are those of
  /// stretches of consecutive pictures.
  std::vector<std::string> uniform_classes;
};

/// For what from_pictures made. It takes n log n time, and only the first time.
const Bursts& find_bursts(const Dataset& data);

}  // namespace netling
