#include "data/problem/splitter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/error.h"
#include "common/lean.h"
#include "common/limits.h"
#include "common/random.h"
#include "data/distinct.h"
#include "data/wording.h"

namespace netling {
namespace {

/// The units of some rows, in the order of dealing: by time, or shuffled and then by class.
struct Units {
  std::vector<Row> of_row;            ///< For each place in the list of rows.
  std::vector<std::uint32_t> sizes;   ///< For each unit.
  std::vector<std::int32_t> classes;  ///< For each unit, the rarest among its rows.
  std::vector<Row> order;
};

void gather_units(Units& units, const Splitter& splitter, std::span<const Row> rows) {
  std::vector<std::int32_t> moments;
  if (splitter.groups.empty() && !splitter.times.empty()) {
    moments = distinct_numbers(splitter.times).codes;
  }
  const std::vector<std::int32_t>& bonds = moments.empty() ? splitter.groups : moments;
  constexpr Row none = ~Row{0};
  std::vector<Row> unit_of_bond(bonds.size(), none);
  units.of_row.reserve(rows.size());
  for (const Row row : rows) {
    Row alone = none;
    Row& unit = bonds.empty() || bonds[row] < 0 ? alone : unit_of_bond[bonds[row]];
    if (unit == none) {
      unit = static_cast<Row>(units.sizes.size());
      units.sizes.push_back(0);
    }
    ++units.sizes[unit];
    units.of_row.push_back(unit);
  }
}

void order_by_class(Units& units, const Splitter& splitter, std::span<const Row> rows) {
  std::vector<std::uint32_t> counts(limits::categories + 1);
  for (const Row row : rows) ++counts[splitter.classes[row]];
  units.classes.assign(units.sizes.size(), -1);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    std::int32_t& rarest = units.classes[units.of_row[at]];
    const std::int32_t own = splitter.classes[rows[at]];
    if (rarest < 0 || counts[own] < counts[rarest]) rarest = own;
  }
  // A counting sort, which keeps the shuffled order within each class.
  std::ranges::fill(counts, 0);
  for (const std::int32_t label : units.classes) ++counts[label + 1];
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for (const Row unit : std::vector<Row>(units.order))
    units.order[counts[units.classes[unit]]++] = unit;
}

Units units_of(const Splitter& splitter, std::span<const Row> rows, Random random) {
  Units units;
  gather_units(units, splitter, rows);
  if (!splitter.times.empty()) {
    std::vector<double> latest(units.sizes.size(), -std::numeric_limits<double>::infinity());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      double& time = latest[units.of_row[at]];
      if (splitter.times[rows[at]] > time) time = splitter.times[rows[at]];
    }
    units.order = rising_order(latest);
    return units;
  }
  units.order.resize(units.sizes.size());
  std::iota(units.order.begin(), units.order.end(), Row{0});
  random.shuffle(std::span(units.order));
  if (!splitter.classes.empty()) order_by_class(units, splitter, rows);
  return units;
}

/// Holds out the latest units, up to `wanted` rows.
void hold_latest(const Units& units, double wanted, std::vector<std::uint8_t>& held) {
  double taken = 0;
  for (std::size_t at = units.order.size() - 1; at > 0; --at) {
    const Row unit = units.order[at];
    if (taken > 0 && taken + units.sizes[unit] / 2.0 > wanted) break;
    held[unit] = 1;
    taken += units.sizes[unit];
  }
}

/// Walks through the units and holds one out whenever that brings the held rows nearer to their
/// share of the rows so far. In class order, this gives each class its share to within a unit.
void hold_evenly(const Units& units, double share, std::vector<std::uint8_t>& held) {
  double seen = 0;
  double taken = 0;
  Row smallest = 0;
  bool can_hold = false;
  for (std::size_t at = 0; at < units.order.size(); ++at) {
    const Row unit = units.order[at];
    seen += units.sizes[unit];
    // The first unit of each class is for training, or that class could not be learnt.
    if (at == 0 ||
        (!units.classes.empty() && units.classes[unit] != units.classes[units.order[at - 1]])) {
      continue;
    }
    if (!can_hold || units.sizes[unit] < units.sizes[smallest]) smallest = unit;
    can_hold = true;
    if (taken + units.sizes[unit] / 2.0 <= share * seen) {
      held[unit] = 1;
      taken += units.sizes[unit];
    }
  }
  if (taken == 0 && can_hold) held[smallest] = 1;
}

/// Moves a share of `rows` into the list that it returns.
std::vector<Row> hold_out(const Splitter& splitter, std::vector<Row>& rows, double share,
                          Random random) {
  if (share <= 0) return {};
  const Units units = units_of(splitter, rows, random);
  std::vector<std::uint8_t> held(units.sizes.size());
  if (splitter.times.empty()) {
    hold_evenly(units, share, held);
  } else {
    hold_latest(units, share * static_cast<double>(rows.size()), held);
  }
  std::vector<Row> part;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (held[units.of_row[at]] != 0) {
      part.push_back(rows[at]);
    } else {
      rows[kept++] = rows[at];
    }
  }
  rows.resize(kept);
  return part;
}

/// Each unit goes to the part that has the fewest rows so far: in turn, when units are rows.
std::vector<int> deal_evenly(const Units& units, int parts) {
  std::vector<int> part_of(units.sizes.size());
  std::vector<std::uint32_t> filled(parts);
  for (const Row unit : units.order) {
    const auto emptiest = std::ranges::min_element(filled);
    *emptiest += units.sizes[unit];
    part_of[unit] = static_cast<int>(emptiest - filled.begin());
  }
  return part_of;
}

/// Cuts the units into stretches of about equal rows, none of them empty.
std::vector<int> deal_stretches(const Units& units, int parts) {
  std::vector<int> part_of(units.sizes.size());
  const double length = static_cast<double>(units.of_row.size()) / parts;
  double seen = 0;
  int part = 0;
  auto left = static_cast<int>(units.order.size());
  for (const Row unit : units.order) {
    const bool is_full = seen + units.sizes[unit] / 2.0 > length * (part + 1);
    if (seen > 0 && part + 1 < parts && (is_full || left < parts - part)) ++part;
    part_of[unit] = part;
    seen += units.sizes[unit];
    --left;
  }
  return part_of;
}

}  // namespace

Split Splitter::split(std::span<const Row> rows, double validation, double test) const {
  Split parts;
  parts.train.assign(rows.begin(), rows.end());
  parts.test = hold_out(*this, parts.train, test, Random(seed, Stream::split, 0));
  parts.validation =
      hold_out(*this, parts.train, validation / (1 - test), Random(seed, Stream::split, 1));
  return parts;
}

std::vector<Split> Splitter::folds(std::span<const Row> rows, int count, double validation) const {
  leave_to_full_binary();
  if (count < 2)
    refuse_at(code::bad_recipe, {"folds"}, {"must be at least 2, but is ", count, "."});
  const Units units = units_of(*this, rows, Random(seed, Stream::folds, 0));
  const int lead = times.empty() ? 0 : 1;
  if (count > std::ssize(units.sizes) - lead) {
    const char* unit = !groups.empty() ? "group" : times.empty() ? "row" : "different time";
    refuse_at(code::bad_recipe, {"folds"},
              {count, " folds are too many for ", counted(units.sizes.size(), unit), "."},
              {"Use fewer folds."});
  }
  check_limit(4.0 * count * static_cast<double>(rows.size()), limits::working_bytes,
              "bytes of row lists in so many folds");
  const std::vector<int> part_of =
      times.empty() ? deal_evenly(units, count) : deal_stretches(units, count + 1);

  std::vector<Split> all(count);
  for (int fold = 0; fold < count; ++fold) {
    Split& parts = all[fold];
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const int part = part_of[units.of_row[at]] - lead;
      if (part == fold) {
        parts.test.push_back(rows[at]);
      } else if (part < fold || times.empty()) {
        parts.train.push_back(rows[at]);
      }
    }
    parts.validation =
        hold_out(*this, parts.train, validation, Random(seed, Stream::folds, fold + 1));
  }
  return all;
}

}  // namespace netling
