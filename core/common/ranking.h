#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace netling {

/// By rising `key`, with NaN last. Ties keep their order.
template <class Item, class Key>
std::vector<Item> ranked_by(std::vector<Item> items, Key key) {
  // std::stable_sort would add kilobytes to the binary for each type.
  std::multimap<double, std::size_t> order;
  for (std::size_t at = 0; at < items.size(); ++at) {
    const double value = key(items[at]);
    order.emplace(std::isnan(value) ? HUGE_VAL : value, at);
  }
  std::vector<Item> ranked;
  ranked.reserve(items.size());
  for (const auto& [value, at] : order) ranked.push_back(std::move(items[at]));
  return ranked;
}

}  // namespace netling
