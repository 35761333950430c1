#pragma once

#include <cstddef>
#include <string_view>

#include "data/read_options.h"

namespace netling {

/// Counts the rows of separated text as its pieces pass, and keeps none of them. So a table past
/// the limits is refused before its text is in memory.
class RowCounter {
 public:
  /// Takes the next piece of a text of `size` bytes. Returns false when the rest need not come: the
  /// text is not heading for half of a limit, or only reading all of it can tell.
  bool take(std::string_view piece, std::size_t size, const ReadOptions& options);

 private:
  /// Reads the first lines as a table. Returns false when they are no separated text.
  bool start(std::string_view lines, const ReadOptions& options);

  std::size_t bytes_ = 0;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  char separator_ = 0;
  char last_ = '\n';
  bool quoted_ = false;
};

}  // namespace netling
