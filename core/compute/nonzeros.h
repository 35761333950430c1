#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "compute/matrix.h"

namespace netling {

/// The share of a matrix that is not zero, measured on a few rows spread over it.
float density(Strided matrix, int rows, int columns);

/// The numbers of a matrix that are not zero, as one list for each row or for each column.
class Nonzeros {
 public:
  struct Entry {
    int index = 0;
    float value = 0;
  };

  using List = std::span<const Entry>;

  /// The lists from one of them on.
  struct Lists {
    const Entry* entries = nullptr;
    const int* lengths = nullptr;
    int room = 0;

    List operator[](int index) const {
      return {entries + index * room, static_cast<std::size_t>(lengths[index])};
    }
  };

  /// A reader may look this many entries past the end of a list.
  static constexpr int look_ahead = 2;

  /// Makes room for `lists` lists of up to `length` entries. It never shrinks.
  void reserve(int lists, int length);

  /// Lists a matrix's rows as the lists from `first` on. Threads may make different lists at once.
  void list_rows(Strided matrix, int rows, int columns, int first = 0);

  /// Lists columns `first` to `end` of a matrix.
  void list_columns(Strided matrix, int rows, int first, int end);

  /// Faster, for all of them: lists the columns of the matrix whose rows `by_rows` lists.
  void list_columns(Lists by_rows, int rows, int columns);

  /// Makes one list of what `source(offer)` passes to `offer(index, value)`, less the zeros.
  template <class Source>
  void list_by(int list, Source source) {
    Entry* const first = entries_.data() + list * room_;
    Entry* next = first;
    // Without a branch, which the processor would guess wrong half of the time. Comparing floats
    // would bring one back, for NaN.
    source([&](int index, float value) {
      *next = {index, value};
      next += std::bit_cast<std::uint32_t>(value) << 1 != 0 ? 1 : 0;
    });
    lengths_[list] = static_cast<int>(next - first);
  }

  /// Brings some lists into the cache. Their readers would wait for one line after another.
  static void prefetch(Lists lists, int count);
  /// Writes a list's values side by side, and then anything up to a whole vector.
  static void values_of(List list, float* values);
  /// Makes one list with the indexes of `like` and these values, which are in whole vectors.
  void list_with_values(int list, List like, const float* values);

  [[nodiscard]] Lists from(int first) const {
    return {entries_.data() + first * room_, lengths_.data() + first, room_};
  }

 private:
  int room_ = 0;  // for one list
  std::vector<int> lengths_;
  std::vector<Entry> entries_;
};

}  // namespace netling
