#include "data/language/windows.h"

#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/language/utf8.h"
#include "data/wording.h"

namespace netling {

Mentions unknown_characters(const Corpus& corpus, const Alphabet& alphabet) {
  Mentions unknown;
  for (const CharacterCount one : corpus.counts) {
    if (alphabet.index(one.character) != Alphabet::absent) continue;
    std::string spelt;
    append_utf8(spelt, one.character);
    unknown.add({in_quotes(spelt)});
  }
  return unknown;
}

Windows::Windows(TextSplit split, Language language)
    : split_(std::move(split)), language_(std::move(language)) {
  if (const Mentions unknown = unknown_characters(*split_.corpus, language_.alphabet);
      unknown.count() > 0) {
    refuse(code::bad_data, {"The text has characters that the model lacks: ", unknown.text(), "."},
           {"Take them out of the text, or train a new model."});
  }
  if (split_.corpus->characters / language_.context > limits::rows) {
    refuse_at(code::over_limit, {"context"},
              {"this cuts the text into more than the limit of ", limits::rows, " windows."},
              {"Use a longer context, or less text."});
  }
  add_windows(split_.train());
  train_count_ = count();
  add_windows(split_.validation());
  last_whole_ = characters_before(split_.train(), split_.boundary, language_.context + 1);
}

std::size_t Windows::window_end(std::string_view text, std::size_t start) const {
  std::size_t end = characters_after(text, start, 1);
  for (int left = language_.context; left > 0 && end < text.size(); --left) {
    if (take_character(text, end) == U'\n' && split_.is_list) break;
  }
  return end;
}

void Windows::add_windows(std::string_view part) {
  const auto offset = static_cast<std::size_t>(part.data() - split_.corpus->text.data());
  const std::size_t last = characters_before(part, part.size(), 1);
  for (std::size_t at = 0; at < last; at = character_start(part, window_end(part, at) - 1)) {
    starts_.push_back(static_cast<std::uint32_t>(offset + at));
  }
}

std::string_view Windows::text(Row row, float turn) const {
  const std::string_view part = row < train_count_ ? split_.train() : split_.corpus->text;
  std::size_t start = starts_[row];
  if (turn > 0 && row < train_count_) {
    const auto turned = [&](std::size_t place, std::size_t round) {
      return (place + static_cast<std::size_t>(double{turn} * static_cast<double>(round))) % round;
    };
    if (split_.is_list) {
      start = starts_[turned(row, train_count_)];
    } else {
      start = character_start(part, turned(start, part.size()));
      // A window that would reach round the end goes to the side that has more of it.
      if (start > last_whole_) start = 2 * start < last_whole_ + part.size() ? last_whole_ : 0;
    }
  }
  return part.substr(start, window_end(part, start) - start);
}

}  // namespace netling
