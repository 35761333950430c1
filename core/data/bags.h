#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "compute/nonzeros.h"

namespace netling {

/// Lists of indices with a weight each, end to end.
struct BagList {
  std::vector<Nonzeros::Entry> entries;
  std::vector<std::uint32_t> starts{0};  ///< Of each bag, and then the end of the last.

  /// Ends a bag after the entries that are there now.
  void close_bag() { starts.push_back(static_cast<std::uint32_t>(entries.size())); }
  [[nodiscard]] Nonzeros::List operator[](std::size_t bag) const {
    return std::span(entries).subspan(starts[bag], starts[bag + 1] - starts[bag]);
  }
};

/// An input that is a bag of indices for each example: the terms of a text, or one category.
/// Examples with the same value share its bag.
struct Bags {
  std::shared_ptr<const BagList> list;
  std::vector<std::int32_t> codes;  ///< For each example, its bag in `list`. Negative for none.

  [[nodiscard]] Nonzeros::List operator[](std::size_t example) const {
    return codes[example] < 0 ? Nonzeros::List() : (*list)[codes[example]];
  }
};

}  // namespace netling
