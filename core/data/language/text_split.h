#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "data/language/corpus.h"

namespace netling {

/// A text whose training part comes before its validation part. A list is laid out as a "\n" and
/// then each item with a "\n" of its own.
struct TextSplit {
  std::shared_ptr<const Corpus> corpus;
  std::size_t boundary = 0;  ///< The byte at which the validation part starts.
  bool is_list = false;

  // Every character of these two but the first is predicted, so the second starts with the first's
  // last character.
  [[nodiscard]] std::string_view train() const;
  [[nodiscard]] std::string_view validation() const;
};

/// Holds out the last `share` of the characters.
TextSplit split_running_text(std::shared_ptr<const Corpus> corpus, double share);

/// Holds out a random `share` of the different items, each with all of its copies. An item is a
/// line that is not blank, without the spaces around it.
TextSplit split_list(std::string_view lines, double share, std::uint64_t seed);

}  // namespace netling
