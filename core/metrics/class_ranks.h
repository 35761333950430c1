#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metrics/curve.h"

namespace netling {

/// Ranks the rows for each of many classes without holding their probabilities. AUC and average
/// precision depend only on how many other rows lie between those of the class.
class ClassRanks {
 public:
  /// `own` has each row's probability of its own class, which is in `classes`.
  ClassRanks(std::span<const float> own, std::span<const std::int32_t> classes, int width);

  /// Takes each of those rows once, a few at a time.
  void add(const Outcomes& outcomes);

  /// It has the area and the average precision of the whole curve, and only the points for those.
  [[nodiscard]] Curve curve(int label) const;

 private:
  struct Ranks {
    std::vector<float> levels;  ///< The distinct probabilities of the class's rows, rising.
    /// For each level: the class's rows at it, and the other rows at it, and above it but below the
    /// next.
    struct Counts {
      std::uint32_t own = 0;
      std::uint32_t tied = 0;
      std::uint32_t above = 0;
    };
    std::vector<Counts> counts;
  };

  std::vector<Ranks> ranks_;
  std::vector<float> lowest_;  // each class's first level
  std::uint32_t rows_;
};

}  // namespace netling
