#pragma once

// What stands among a table's rows and below them without being one: titles, footnotes, totals.

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/reading/heading.h"

namespace netling {

/// True for the start of a footnote: `Source: …`, `* estimated`, `(12 rows)`, `# made by …`.
bool starts_footnote(std::string_view cell);

/// Tells a table's rows from the rest. It sees the records in order, and some it can judge only
/// when all have been read. In a file that is scored, whatever has the shape of a row is one.
class Asides {
 public:
  Asides(const Heading& heading, bool is_scored) : heading_(&heading), is_scored_(is_scored) {}

  /// Says that a blank line or a repeated header came.
  void set_off() { is_set_off_ = true; }
  /// False for a record that is no row. Otherwise it must become the table's row number `row`.
  bool admits(const Record& record, std::size_t extent, Row row);
  /// Takes the titles, footers and totals out of the finished table, and notes what was left out.
  void finish(Table& table);

 private:
  /// A row with no value in any column of values.
  struct Wordy {
    Row row;
    bool is_lone;     ///< It is one text, in its first cell or spread over all.
    bool is_short;    ///< It lacks even the separators.
    bool is_set_off;  ///< No row with values came since a blank line or a remark.
  };

  /// What the first cells of the other rows are like.
  struct FirstColumn {
    bool has_sentences = false;
    bool has_categories = false;
  };

  /// With `is_last`, only rows without values follow it.
  [[nodiscard]] bool is_title(const Wordy& one, const Table& table, bool is_last,
                              FirstColumn first) const;
  /// For a record with too many cells or too few.
  [[nodiscard]] bool is_remark(const Record& record, std::size_t extent) const;
  [[nodiscard]] bool has_values(const Record& record, std::size_t extent) const;
  void find_titles(const Table& table, std::vector<std::uint8_t>& dropped);

  const Heading* heading_;
  bool is_scored_;
  bool is_set_off_ = false;
  std::vector<Wordy> wordy_;
  Mentions remarks_;
};

}  // namespace netling
