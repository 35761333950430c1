#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data/reading/records.h"

namespace netling {

/// A record that is not empty, kept for a closer look.
struct SampledRecord {
  Cells cells;  ///< Without the empty ones at its end.
  std::size_t size = 0;
  std::size_t filled = 0;
  std::size_t index = 0;
  std::uint32_t line = 0;

  [[nodiscard]] std::string_view cell(std::size_t at) const {
    return at < cells.size() ? cells[at] : "";
  }
};

/// A table's first records, and how each compares with the rows further down. Refuses an empty
/// file.
class Sample {
 public:
  explicit Sample(RecordReader& reader);

  [[nodiscard]] const SampledRecord& operator[](std::size_t index) const { return records_[index]; }
  [[nodiscard]] std::size_t count() const { return records_.size(); }

  /// The first record that is no title.
  [[nodiscard]] std::size_t skip_titles() const;
  [[nodiscard]] bool is_header(std::size_t index) const;
  /// True when the record after `index` tells apart the columns that it leaves blank or names
  /// alike.
  [[nodiscard]] bool has_level_below(std::size_t index) const;
  /// True for a record below a header that describes the columns, such as `,kg,cm`.
  [[nodiscard]] bool describes_columns(std::size_t index) const;
  /// True for the questions that Qualtrics puts below the names, and for its ids below those.
  [[nodiscard]] bool is_from_qualtrics(std::size_t index) const;
  /// True for the record in which pandas names its index, below a header of several levels.
  [[nodiscard]] bool names_index(std::size_t index) const;
  /// True when no two rows below `index` start alike.
  [[nodiscard]] bool has_row_names(std::size_t index) const;
  /// How many words the record has above the columns of values; 0 if it has a value there.
  [[nodiscard]] std::size_t words_over_values(std::size_t index) const;

  std::size_t extent = 0;  ///< The usual row's, without and with its empty last cells.
  std::size_t size = 0;
  std::vector<std::size_t> value_columns;  ///< Those that hold mostly numbers or dates.

 private:
  void measure_rows();
  [[nodiscard]] bool is_remark(std::size_t index) const;
  [[nodiscard]] bool is_full(std::size_t index) const;
  [[nodiscard]] bool names_values(std::size_t index) const;
  [[nodiscard]] bool names_periods(std::size_t index) const;
  [[nodiscard]] bool asks_questions(std::size_t index) const;
  [[nodiscard]] bool counts_up(std::size_t index) const;
  [[nodiscard]] bool recurs(std::size_t index, std::size_t at) const;
  [[nodiscard]] bool is_adjacent(std::size_t index) const;

  std::vector<SampledRecord> records_;
  std::span<const SampledRecord> rows_;  ///< The later records, which are taken to be rows.
};

}  // namespace netling
