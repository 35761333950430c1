#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/problem/association.h"

namespace netling {

/// Finds rows that are almost the same, such as repeated measures of one subject. The distance of
/// two rows is the root mean square of their differences, each in its column's standard deviations.
class NearRows {
 public:
  /// `columns` hold numbers.
  NearRows(const Table& table, std::span<const int> columns);

  /// A distance within which rows have company, and beyond which there is a gap. Rows that are
  /// spread over a line or anything wider have none: twice as far they have twice the company.
  [[nodiscard]] std::optional<double> tight_distance(const RowSample& sample) const;

  /// A code for each row, shared by those that a chain of steps within `distance` joins.
  [[nodiscard]] std::vector<std::int32_t> groups(double distance) const;

 private:
  struct Axis {
    std::span<const double> numbers;
    double mean;
    double factor;
  };

  /// Scaled so that plain distances are those above. A missing value lies at the mean.
  [[nodiscard]] double place(std::size_t column, Row row) const;

  std::vector<Axis> columns_;
  std::size_t rows_;
};

}  // namespace netling
