#include "data/reading/row_counter.h"

#include <string>

#include "common/error.h"
#include "common/limits.h"
#include "data/dataset.h"
#include "data/language/recognition.h"
#include "data/reading/delimited.h"
#include "data/reading/dialect.h"
#include "data/reading/json_rows.h"

namespace netling {

bool RowCounter::start(std::string_view lines, const ReadOptions& options) {
  if (looks_like_json(lines) || is_read_as_text(lines, options)) return false;
  try {
    const Dataset first = read_table(lines, options);
    rows_ = first.rows();
    columns_ = first.table().columns.size();
    separator_ = find_dialect(lines, options.separator).separator;
  } catch (const Error&) {
    return false;  // The whole text may be sound, as when these lines end inside quotes.
  }
  return true;
}

bool RowCounter::take(std::string_view piece, std::size_t size, const ReadOptions& options) {
  // A row takes two bytes at least, and a cell one.
  if (size < 2 * limits::rows) return false;
  const bool is_first = bytes_ == 0;
  bytes_ += piece.size();
  if (is_first) {
    const std::size_t length = piece.rfind('\n') + 1;  // npos + 1 is 0
    if (!start(piece.substr(0, length), options)) return false;
    piece.remove_prefix(length);
  }
  if (piece.empty()) return true;
  rows_ += count_row_starts(std::string{last_, piece[0]}, separator_, quoted_);
  rows_ += count_row_starts(piece, separator_, quoted_);
  last_ = piece.back();
  check_table_size(rows_, columns_);
  return is_worth_counting(rows_, columns_,
                           static_cast<double>(bytes_) / static_cast<double>(size));
}

}  // namespace netling
