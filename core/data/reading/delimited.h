#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/reading/records.h"

namespace netling {

/// How a text's lines are cut into cells.
struct Dialect {
  char separator = '\n';  ///< A space stands for a run of spaces, and a line break for none.
  /// For aligned text: the character at which each column after the first starts.
  std::vector<std::size_t> column_starts{};
  bool single_spaces = false;  ///< Each space parts two cells, so two in a row have an empty one.
};

/// Reads CSV and its relatives, with any line ends.
class DelimitedReader final : public RecordReader {
 public:
  DelimitedReader(std::string_view text, Dialect dialect)
      : text_(text), dialect_(std::move(dialect)) {}

  bool next(Record& record) override;
  void rewind() override;
  [[nodiscard]] bool hides_empty_cells() const override;

  std::size_t quoted_cells = 0;  ///< Those so far that lie on one line.
  Mentions stray_quotes;

 private:
  [[nodiscard]] double share() const override;
  [[nodiscard]] std::size_t rows_left(std::size_t most) const override;
  void cut_separated(Record& record);
  void cut_aligned(Record& record);
  bool take_quoted(Record& record);
  [[nodiscard]] bool is_stray_quote(const Record& record, std::size_t close) const;
  [[nodiscard]] bool ends_cell(char letter) const;
  [[nodiscard]] std::size_t after_spaces(std::size_t at) const;

  std::string_view text_;
  Dialect dialect_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 0;
  std::size_t last_width_ = 0;  ///< Of the last record that had several cells.
  bool is_one_line_ = false;    ///< The text is a line of another's, so no quote reaches past it.
  std::vector<std::size_t> escaped_;  ///< The record's cells that hold doubled quotes.
  std::string unescaped_;
};

/// Counts the lines after the first byte that do not start inside quotes. Those that start with the
/// separator may be empty rows, and are passed over like blank ones.
std::size_t count_row_starts(std::string_view text, char separator, bool& quoted);

}  // namespace netling
