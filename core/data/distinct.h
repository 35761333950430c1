#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data/cells.h"
#include "data/examples.h"

namespace netling {

/// Mixes bits for a hash. The high ones are mixed best.
inline std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32U)) * 0x9e3779b97f4a7c15U;
  return (bits ^ (bits >> 29U)) * 0xbf58476d1ce4e5b9U;
}

/// Numbers texts from 0 in the order in which they first come.
class Dictionary {
 public:
  static constexpr std::int32_t absent = -1;

  /// The number of `key`, which is size() - 1 when it was new.
  std::int32_t add(std::string_view key);
  [[nodiscard]] std::int32_t find(std::string_view key) const;
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t code) const { return keys_[code]; }

 private:
  /// The hash beside the code spares a look at the key, which is a cache miss, on every probe.
  struct Slot {
    std::uint32_t hash = 0;
    std::int32_t code = absent;
  };

  [[nodiscard]] std::size_t place_of(std::string_view key, std::uint32_t hash) const;

  Cells keys_;
  /// Open addressing: a power of two long, and at most half full.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

/// A column as codes for its different values.
struct Distinct {
  static constexpr std::int32_t missing = -1;

  std::vector<std::int32_t> codes;    ///< Of each row.
  std::vector<Row> rows;              ///< For each code, a row that holds its value.
  std::vector<std::uint32_t> counts;  ///< For each code, how many rows have it.

  [[nodiscard]] std::size_t size() const { return rows.size(); }
};

/// The cells that differ in any byte.
Distinct distinct_cells(const Cells& cells, const MissingMarks& marks = {});

/// The different numbers. NaN is missing.
Distinct distinct_numbers(std::span<const double> numbers);

/// How many different numbers there are, NaN aside, without the memory for their codes.
std::size_t count_distinct(std::span<const double> numbers);

/// The places of `keys` by rising key; equal keys keep their order. No key may be NaN.
std::vector<Row> rising_order(std::span<const double> keys);

/// The codes by falling count; equal counts keep their order.
std::vector<Row> commonest_first(std::span<const std::uint32_t> counts);

}  // namespace netling
