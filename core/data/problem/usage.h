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
    codes,  ///< Used as a category: its values name things and measure nothing.
    words,  ///< Used as text.
    empty,
    constant,
    row_number,
    id,
    repeating_id,
    text,            ///< Not yet judged, or not sentences: names, codes.
    unrelated_text,  ///< Sentences that the target does not go with.
    unasked_text,    ///< Sentences, beside a network that was stated without them.
  };

  Kind kind = Kind::used;
  /// It is left out on its looks alone, so it comes back if the target goes with it.
  bool is_doubtful = false;

  [[nodiscard]] bool is_used() const {
    return kind == Kind::used || kind == Kind::codes || kind == Kind::words;
  }
  /// Why the column is left out.
  [[nodiscard]] const char* reason() const;
};

Usage judge_usage(const Table& table, std::size_t index);

/// True when the column's numbers rise or fall through the file, in one run or in long ones.
bool is_in_order(const Column& column);

/// True when its numbers could be Unix times.
bool holds_timestamps(const Column& column);

/// True when every number of the column is whole.
bool is_whole(const Column& column);

}  // namespace netling
