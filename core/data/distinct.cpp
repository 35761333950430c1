#include "data/distinct.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "data/characters.h"

namespace netling {
namespace {

std::uint32_t short_hash(std::uint64_t bits) {
  return static_cast<std::uint32_t>(scrambled(bits) >> 32U);
}

std::uint32_t hash_of(std::string_view key) {
  std::uint64_t hash = 0xcbf29ce484222325U;  // FNV-1a
  for (const char byte : key) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return short_hash(hash);
}

/// Counts `row` under `code`, which is new when it equals the number of codes.
void tally(Distinct& distinct, std::size_t row, std::int32_t code) {
  if (static_cast<std::size_t>(code) == distinct.size()) {
    distinct.rows.push_back(static_cast<Row>(row));
    distinct.counts.push_back(0);
  }
  ++distinct.counts[code];
  distinct.codes[row] = code;
}

/// Finds each number's first row, by open addressing over a table of rows.
class FirstRows {
 public:
  explicit FirstRows(std::span<const double> numbers) : numbers_(numbers), slots_(16, none) {}

  Row of(Row row) {
    Row& slot = slot_of(numbers_[row]);
    if (slot != none) return slot;
    slot = row;
    if (2 * ++count_ > slots_.size()) grow();
    return row;
  }

 private:
  static constexpr Row none = ~Row{0};

  Row& slot_of(double number) {
    // Adding zero makes -0 and 0 the same bits.
    for (std::size_t at = short_hash(std::bit_cast<std::uint64_t>(number + 0.0));; ++at) {
      Row& slot = slots_[at & (slots_.size() - 1)];
      if (slot == none || numbers_[slot] == number) return slot;
    }
  }

  void grow() {
    std::vector<Row> old(2 * slots_.size(), none);
    old.swap(slots_);
    for (const Row row : old) {
      if (row != none) slot_of(numbers_[row]) = row;
    }
  }

  std::span<const double> numbers_;
  std::vector<Row> slots_;
  std::size_t count_ = 0;
};

}  // namespace

std::size_t Dictionary::place_of(std::string_view key, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot slot = slots_[at];
    if (slot.code == absent || (slot.hash == hash && same_text(keys_[slot.code], key))) return at;
  }
}

std::int32_t Dictionary::find(std::string_view key) const {
  return slots_[place_of(key, hash_of(key))].code;
}

std::int32_t Dictionary::add(std::string_view key) {
  const std::uint32_t hash = hash_of(key);
  Slot& slot = slots_[place_of(key, hash)];
  if (slot.code != absent) return slot.code;
  const auto added = static_cast<std::int32_t>(size());
  slot = {hash, added};
  keys_.add(key);
  if (2 * size() > slots_.size()) {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    const std::size_t mask = slots_.size() - 1;
    for (const Slot kept : old) {
      if (kept.code == absent) continue;
      std::size_t at = kept.hash & mask;
      while (slots_[at].code != absent) at = (at + 1) & mask;
      slots_[at] = kept;
    }
  }
  return added;
}

Distinct distinct_cells(const Cells& cells, const MissingMarks& marks) {
  Distinct distinct;
  distinct.codes.assign(cells.size(), Distinct::missing);
  Dictionary seen;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    if (!is_missing(cell, marks)) tally(distinct, row, seen.add(cell));
  }
  return distinct;
}

Distinct distinct_numbers(std::span<const double> numbers) {
  Distinct distinct;
  distinct.codes.assign(numbers.size(), Distinct::missing);
  FirstRows firsts(numbers);
  for (Row row = 0; row < numbers.size(); ++row) {
    if (std::isnan(numbers[row])) continue;
    const Row first = firsts.of(row);
    tally(distinct, row,
          first == row ? static_cast<std::int32_t>(distinct.size()) : distinct.codes[first]);
  }
  return distinct;
}

std::size_t count_distinct(std::span<const double> numbers) {
  FirstRows firsts(numbers);
  std::size_t count = 0;
  for (Row row = 0; row < numbers.size(); ++row) {
    if (!std::isnan(numbers[row]) && firsts.of(row) == row) ++count;
  }
  return count;
}

std::vector<Row> rising_order(std::span<const double> keys) {
  std::vector<Row> order(keys.size());
  std::iota(order.begin(), order.end(), Row{0});
  std::ranges::sort(order, [keys = keys.data()](Row a, Row b) {
    return keys[a] < keys[b] || (keys[a] == keys[b] && a < b);
  });
  return order;
}

std::vector<Row> commonest_first(std::span<const std::uint32_t> counts) {
  std::vector<double> keys(counts.size());
  for (std::size_t code = 0; code < keys.size(); ++code) keys[code] = -1.0 * counts[code];
  return rising_order(keys);
}

}  // namespace netling
