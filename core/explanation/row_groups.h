#pragma once

#include <cstddef>
#include <vector>

#include "data/examples.h"

namespace netling {

/// Rows as points: [row][width], in units that make the axes comparable.
struct Points {
  std::size_t width = 0;
  std::vector<float> numbers;
};

/// Groups of points that lie near one another, all of about one size. It halves every group across
/// its first principal axis, for as long as that gives at most `most` groups of `fewest_rows`.
std::vector<std::vector<Row>> group_rows(const Points& points, std::size_t most,
                                         std::size_t fewest_rows);

}  // namespace netling
