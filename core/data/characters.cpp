#include "data/characters.h"

#include <algorithm>
#include <cstring>

#include "data/unicode.h"

namespace netling {
namespace {

/// The length of the space that `text` starts or ends with, or 0.
std::size_t space_length(std::string_view text, bool at_end) {
  if (text.empty()) return 0;
  const char edge = at_end ? text.back() : text.front();
  if (edge == ' ' || edge == '\t' || edge == '\r' || edge == '\n') return 1;
  if ((edge & 0x80) == 0) return 0;
  for (const std::string_view space : {"\u00a0", "\u202f", "\ufeff"}) {
    if (at_end ? text.ends_with(space) : text.starts_with(space)) return space.size();
  }
  return 0;
}

/// The length of the character that `bytes` starts with, or 0 when that is not well-formed UTF-8.
std::size_t character_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || bytes.size() < length) return 0;
  // These bounds rule out overlong forms, surrogates, and what lies past U+10FFFF.
  const int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  const auto second = static_cast<unsigned char>(bytes[1]);
  const bool is_whole =
      (length < 3 || is_continuation(bytes[2])) && (length < 4 || is_continuation(bytes[3]));
  return second >= least && second <= most && is_whole ? length : 0;
}

/// As text_length(), but it stops after about one stretch.
[[gnu::noinline]] std::size_t stretch_of_text(std::string_view bytes) {
  const std::size_t end = std::min(bytes.size(), stretch_bytes);
  std::size_t at = 0;
  while (at < end) {
    std::uint64_t eight = 0;
    if (end - at >= 8) std::memcpy(&eight, bytes.data() + at, 8);
    const bool is_ascii = ((eight | (eight - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
    const std::size_t length = is_ascii         ? 8
                               : bytes[at] == 0 ? 0
                                                : character_length(bytes.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

}  // namespace

std::size_t text_length(std::string_view bytes) {
  std::size_t at = 0;
  while (const std::size_t length = stretch_of_text(bytes.substr(at))) at += length;
  return at;
}

bool has_digit(std::string_view text) {
  for (const char letter : text) {
    if (is_digit(letter)) return true;
  }
  return false;
}

std::string_view trimmed(std::string_view text) {
  // Nearly every cell starts and ends with visible ASCII.
  const auto visible = [](char byte) { return static_cast<signed char>(byte) > ' '; };
  if (text.empty() || (visible(text.front()) && visible(text.back()))) return text;
  while (const std::size_t length = space_length(text, false)) text.remove_prefix(length);
  while (const std::size_t length = space_length(text, true)) text.remove_suffix(length);
  return text;
}

bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!same_text(text.substr(0, choice.size()), choice)) continue;
    text.remove_prefix(choice.size());
    return true;
  }
  return false;
}

bool take_suffix(std::string_view& text, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (choice.size() > text.size()) continue;
    if (!same_text(text.substr(text.size() - choice.size()), choice)) continue;
    text.remove_suffix(choice.size());
    return true;
  }
  return false;
}

std::string_view without_zero_fraction(std::string_view text) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::size_t end = first;
  while (end < text.size() && is_digit(text[end])) ++end;
  const bool has_one = end > first && end < text.size() && text[end] == '.' &&
                       text.find_first_not_of('0', end + 1) == std::string_view::npos;
  return has_one ? text.substr(0, end) : text;
}

bool is_one_of(std::string_view word, std::string_view words) {
  constexpr std::size_t mismatch = std::string_view::npos;
  std::size_t matched = 0;  // letters of the current word
  for (const char letter : words) {
    if (letter == ' ') {
      if (matched == word.size()) return true;
      matched = 0;
    } else {
      matched = matched < word.size() && word[matched] == letter ? matched + 1 : mismatch;
    }
  }
  return matched == word.size();
}

std::string folded(std::string_view text) {
  std::string unicode;
  if (std::ranges::any_of(text, [](char byte) { return (byte & 0x80) != 0; })) {
    unicode = fold_unicode(text.substr(0, text_length(text)));
    text = unicode;
  }
  std::string out;
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) > ' ') {
      out += is_letter(byte) ? static_cast<char>(byte | 32) : byte;
    } else if (!out.ends_with(' ')) {
      out += ' ';
    }
  }
  return out;
}

void append_utf8(std::string& out, std::uint32_t character) {
  if (character < 0x80) {
    out += static_cast<char>(character);
    return;
  }
  unsigned more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xff80U >> more) | (character >> (6 * more)));
  while (more-- > 0) out += static_cast<char>(0x80U | ((character >> (6 * more)) & 0x3fU));
}

}  // namespace netling
