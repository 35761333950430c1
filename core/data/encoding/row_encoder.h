#pragma once

#include <span>
#include <vector>

#include "data/encoder.h"
#include "data/encoding/features.h"

namespace netling {

/// Encodes one row at a time, from cells that are numbers already. After its constructor, only
/// read() allocates.
class RowEncoder {
 public:
  /// Whether each cell of a row can be one number. A text cannot.
  static bool suits(const Encoder& encoder);

  explicit RowEncoder(Encoder encoder);
  RowEncoder(const RowEncoder&) = delete;
  RowEncoder& operator=(const RowEncoder&) = delete;

  /// One for each of the encoder's columns, or for each number of an array. A number is itself, or
  /// NaN when missing, and a category is its code, as read() gives it.
  [[nodiscard]] std::span<double> cells() { return cells_; }
  /// Whether a number in this cell means just that, so that it needs no read().
  [[nodiscard]] bool takes_number(std::size_t cell) const;
  /// Sets the cells of a table's columns from the first of some rows.
  void read(const Dataset& rows);

  /// The cells as one example. Null if one is not of its kind, or is so large that only reading the
  /// whole row can say what it means.
  const Examples* encode();

 private:
  Encoder encoder_;
  const Encoder::State& state_;
  std::vector<double> cells_;
  std::vector<int> widths_;
  std::vector<FeatureValues> values_;  // which point to the cells
  Encoded encoded_;
  Examples examples_;
};

}  // namespace netling
