#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "data/examples.h"
#include "data/language/alphabet.h"
#include "data/language/text_split.h"
#include "data/wording.h"

namespace netling {

/// Those of a text that an alphabet has no number for.
Mentions unknown_characters(const Corpus& corpus, const Alphabet& alphabet);

/// A text as rows for a network, the training rows first. A row is a window of up to `context`
/// characters, from each of which the next is to be predicted. One part's windows predict each of
/// its characters once. In a list, a window is an item, or a piece of one that is longer.
///
/// The text stays as it is, in UTF-8, and each batch is read from it.
class Windows {
 public:
  /// Refuses a text with characters that the language's alphabet has no number for.
  Windows(TextSplit split, Language language);

  [[nodiscard]] const TextSplit& split() const { return split_; }
  [[nodiscard]] const Language& language() const { return language_; }
  [[nodiscard]] Row count() const { return static_cast<Row>(starts_.size()); }
  [[nodiscard]] Row train_count() const { return train_count_; }

  /// A row's characters and the one after them. `turn`, from 0 to below 1, moves every training row
  /// that far round the training text, so that each epoch cuts it in other places.
  [[nodiscard]] std::string_view text(Row row, float turn = 0) const;

 private:
  [[nodiscard]] std::size_t window_end(std::string_view text, std::size_t start) const;
  void add_windows(std::string_view part);

  TextSplit split_;
  Language language_;
  std::vector<std::uint32_t> starts_;  // in bytes
  Row train_count_ = 0;
  std::size_t last_whole_ = 0;  // the start of the last training window that has all its context
};

}  // namespace netling
