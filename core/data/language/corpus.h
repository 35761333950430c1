#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "data/dataset.h"

namespace netling {

struct CharacterCount {
  char32_t character = 0;
  std::uint32_t count = 0;
};

/// A text to learn from: running text, or a list with one item a line.
struct Corpus {
  /// Takes UTF-8 whose lines end in "\n".
  explicit Corpus(std::string utf8);

  std::string text;
  std::vector<CharacterCount> counts;  ///< Of each character that occurs, by code point.
  std::size_t characters = 0;
  bool is_list = false;  ///< What it looks like. A recipe may say otherwise.
};

/// A text read again as a table, for a model that needs `columns`. One column of reviews looks much
/// like prose.
Dataset text_as_table(const Dataset& text, std::vector<std::string> columns);

/// `DataDescription` of bindings/types, for a text.
Json describe_text(const Dataset& data);

}  // namespace netling
