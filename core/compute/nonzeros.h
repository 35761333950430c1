#pragma once

#include <span>
#include <vector>

#include "compute/matrix.h"

namespace netling {

/// The share of a matrix that is not zero, measured on a few rows spread over it.
float density(Matrix matrix, int rows, int columns);

/// The numbers of a matrix that are not zero, as one list for each row or for each column.
class Nonzeros {
 public:
  struct Entry {
    int index = 0;
    float value = 0;
  };

  /// A reader may look this many entries past the end of a list.
  static constexpr int look_ahead = 2;

  /// Makes room for `lists` lists of up to `length` entries. It never shrinks.
  void reserve(int lists, int length);

  /// Lists rows `first` to `end` of a matrix. Threads may list different rows at once.
  void list_rows(Matrix matrix, int first, int end, int columns);

  /// Lists the columns of the matrix whose rows `by_rows` lists.
  void list_columns(const Nonzeros& by_rows, int rows, int columns);

  [[nodiscard]] std::span<const Entry> list(int index) const {
    return {entries_.data() + index * room_, static_cast<std::size_t>(lengths_[index])};
  }

 private:
  int room_ = 0;  // for one list
  std::vector<int> lengths_;
  std::vector<Entry> entries_;
};

}  // namespace netling
