#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace netling {

enum class DateOrder : std::uint8_t { unknown, dmy, mdy, ymd };

/// The cells that count as missing beside a blank. Without a list, the usual marks do.
using MissingMarks = std::optional<std::vector<std::string>>;

enum class ReadAs : std::uint8_t { either, table, text };

/// Overrides for what is otherwise judged from a table's text.
struct ReadOptions {
  ReadAs kind = ReadAs::either;  ///< For read_table_or_text() and load_data().
  char separator = 0;            ///< A space stands for any run of spaces and tabs.
  std::optional<bool> header{};
  char decimal = 0;  ///< '.' or ','.
  DateOrder date_order = DateOrder::unknown;
  MissingMarks missing{};
  /// For a file that a model is to score: its Encoder::columns(). They find the header, and no row
  /// is left out as units, a title or totals.
  std::optional<std::vector<std::string>> model_columns{};
  /// Called now and then with the share that is done, from 0 to 1. It may throw to cancel.
  std::function<void(double)> on_progress{};
};

}  // namespace netling
