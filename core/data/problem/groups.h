#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/problem/state.h"

namespace netling {

/// What parts an id such as `300_1`.
inline constexpr std::string_view id_separators = "_-./#:";

/// Rows that stay on one side of a split: the recipe's `split.group`.
struct Groups {
  enum class Kind : std::uint8_t {
    column,     ///< They share the value of one column.
    prefix,     ///< They share the first `parts` parts of one column's value.
    identical,  ///< They share all their inputs.
    alike,      ///< They share the values of several columns,
    near,       ///< or lie within `distance` in them.
    bursts,     ///< They are pictures that are almost the same.
  };

  Kind kind = Kind::column;
  std::vector<int> columns{};
  int parts = 0;
  double distance = 0;
  std::vector<std::int32_t> codes{};  ///< For each row. A negative one is in no group.
  std::string caution{};              ///< A note on what these groups cannot prevent.

  [[nodiscard]] Json setting(const Table& table) const;
  /// Says which rows stay together, to start a sentence.
  [[nodiscard]] std::string description(const Table& table) const;
};

/// Fills in the `codes`.
Groups with_codes(Groups groups, const Problem::State& state);

/// For pictures, in place of identical rows. Those that are stretched keep the split that models
/// of version 1 had.
std::optional<Groups> burst_groups(const Dataset& data);

/// The columns that rows are identical in: all but row numbers, ids and the target.
std::vector<int> identical_columns(const Problem::State& state);

/// Reads a `split.group` that is not false.
Groups stated_groups(const Problem::State& state, const Json& setting);

/// The column that a key of `split` names. It may not be the target.
int governing_column(const Problem::State& state, const Json& name, std::string_view place);

/// Repeated measures of one subject, or else copies, where the data shows any.
std::optional<Groups> find_groups(const Problem::State& state, const RowSample& sample);

}  // namespace netling
