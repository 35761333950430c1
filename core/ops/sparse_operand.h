#pragma once

#include <algorithm>
#include <cstdint>

#include "compute/nonzeros.h"
#include "compute/product.h"
#include "graph/operation.h"

namespace netling::ops {

/// A batch as the left operand of products with some panels: whether it has enough zeros to be
/// worth listing, and the lists of its rows.
class SparseOperand {
 public:
  SparseOperand() = default;
  explicit SparseOperand(Panels right) : right_(right) {}

  /// Lists pay off only when each entry is used on a panel or more, and their memory is bounded.
  [[nodiscard]] bool may_list(int rows) const {
    constexpr std::int64_t most_entries = 1 << 20;
    return right_.columns >= Panels::full_width && right_.depth >= Panels::full_width &&
           std::int64_t{rows} * right_.depth <= most_entries;
  }

  /// Takes `lists` for its own use, and makes room in them.
  void reserve(const Room& room, Nonzeros& lists) {
    lists_ = &lists;
    has_room_ = may_list(room.rows);
    if (has_room_) lists.reserve(room.rows, right_.depth);
  }

  /// Decides on this batch, and returns whether it is to be listed.
  bool measure(const Pass& pass, const Matrix& batch) {
    density_ = has_room_ ? density(batch.top(pass.rows), pass.rows, right_.depth) : 1;
    // Measured in cycles: a panel takes about 4 for each number of a dense row, or fewer with wider
    // vectors, but 5 for each entry of a list, and listing an entry takes 6.
    const float dense = 3.9F * lanes / static_cast<float>(dense_lanes());
    const float panels = static_cast<float>(right_.columns) / Panels::full_width;
    if (density_ * (5 * panels + 6) >= dense * panels) density_ = 1;
    return is_listed();
  }

  /// Measures the batch, and lists its rows if that pays.
  void list(const Pass& pass, const Matrix& batch) {
    if (!measure(pass, batch)) return;
    pass.pool->run({.count = pass.rows, .cost = 2 * element_cost * pass.rows * right_.depth},
                   [&](Piece piece) {
                     lists_->list_rows(batch.block(piece.first, piece.count()), piece.count(),
                                       right_.depth, piece.first);
                   });
  }

  /// Whether a panel this wide takes the lists. An entry takes as long for a narrow one as for any.
  [[nodiscard]] bool is_listed(int width = Panels::full_width) const {
    return density_ * Panels::full_width < static_cast<float>(width);
  }

  /// A product with some `rows` of the batch, whose lists, if it has any, are those from `list` on.
  void multiply(Strided rows, int list, const Product& product) const {
    if (is_listed(product.columns)) return netling::multiply(lists_->from(list), product);
    netling::multiply(ByRows{rows}, product);
  }

 private:
  Panels right_;
  Nonzeros* lists_ = nullptr;
  bool has_room_ = false;
  float density_ = 1;  // of the last batch, or 1 if it is not listed
};

}  // namespace netling::ops
