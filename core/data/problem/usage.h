#pragma once

#include <string>

#include "data/table.h"

namespace netling {

/// With fewer rows than this, nothing is held out, taken for an id or taken for a wild value.
inline constexpr std::size_t few_rows = 20;

/// Whether a column is worth giving to a network, judged without a target.
struct Usage {
  enum class Kind : std::uint8_t {
    used,
    codes,  ///< Used, but its numbers name things and measure nothing.
    empty,
    constant,
    row_number,
    id,
    repeating_id,
    text,
  };

  Kind kind = Kind::used;

  [[nodiscard]] bool is_used() const { return kind == Kind::used || kind == Kind::codes; }
  /// Why the column is left out.
  [[nodiscard]] const char* reason() const;
};

Usage judge_usage(const Table& table, std::size_t index);

/// True when the name speaks of someone who can have many rows: `patient`, `CustomerId`.
bool names_an_owner(std::string_view name);

/// True when one of the name's words is among the space-separated `words`.
bool name_has(std::string_view name, std::string_view words);

/// True when every number of the column is whole.
bool is_whole(const Column& column);

}  // namespace netling
