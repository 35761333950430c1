#include "data/characters.h"

#include <algorithm>
#include <cstring>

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

/// For the characters that UTF-8 writes in two bytes.
std::uint32_t lower_case(std::uint32_t c) {
  if ((c >= 0xc0 && c <= 0xde && c != 0xd7) || (c >= 0x391 && c <= 0x3ab) ||
      (c >= 0x410 && c <= 0x42f)) {
    return c + 0x20;
  }
  if (c >= 0x400 && c <= 0x40f) return c + 0x50;
  if (c == 0x3c2) return 0x3c3;  // the final sigma
  // Latin Extended-A has pairs, which start at an even or an odd place.
  if ((c >= 0x100 && c <= 0x137) || (c >= 0x14a && c <= 0x177)) return c | 1U;
  if ((c >= 0x139 && c <= 0x148) || (c >= 0x179 && c <= 0x17e)) return c + (c & 1U);
  return c;
}

/// Writes an accented Latin letter as a letter and a combining mark, as macOS does in names, so
/// that both ways of writing it compare equal.
void append_decomposed(std::string& out, std::uint32_t c) {
  // For U+00E0 to U+017F: the letter, and the mark's distance from U+0300 counted from '0'.
  constexpr std::string_view letters =
      "aaaaaa ceeeeiiii nooooo  uuuuy yaaaaaaccccccccdd  eeeeeeeeeegggggggghh  iiiiiiii"
      "    jjkk llllll    nnnnnn   oooooo  rrrrrrsssssssstttt  uuuuuuuuuuuuwwyyyzzzzzz ";
  constexpr std::string_view marks =
      "01238: W01280128 301238  01281 84466XX112277<<<<  446677XX<<226677WW22  334466XX"
      "    22WW 11WW<<    11WW<<   4466;;  11WW<<1122WW<<WW<<  334466::;;XX222281177<< ";
  if (const std::uint32_t at = c - 0xe0; at < letters.size() && letters[at] != ' ') {
    out += letters[at];
    c = 0x300 + (marks[at] - '0');
  }
  append_utf8(out, c);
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
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint32_t c = static_cast<unsigned char>(text[at]);
    if ((c & 0xe0U) == 0xc0 && at + 1 < text.size()) {
      c = lower_case((c & 0x1fU) << 6U | (static_cast<unsigned char>(text[++at]) & 0x3fU));
    } else if (const std::string_view three = text.substr(at, 3);
               c == 0xef && three > "\uff00" && three < "\uff5f" && three.size() == 3) {
      // The full-width forms of ASCII.
      c = 0x20 + ((three[1] & 1U) << 6U | (three[2] & 0x3fU));
      at += 2;
    } else if (c >= 0x80) {
      out += text[at];
      continue;
    }
    if (c >= 'A' && c <= 'Z') c |= 32U;
    if (c > ' ' && c != 0xa0) {
      append_decomposed(out, c);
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
