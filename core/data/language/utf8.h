#pragma once

// Walking over well-formed UTF-8, one character (a code point) at a time.

#include <cstddef>
#include <string_view>

#include "data/characters.h"

namespace netling {

/// The character that starts at byte `at`, which moves past it.
inline char32_t take_character(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0x80) return lead;
  unsigned more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  char32_t character = lead & (0x3fU >> more);
  for (; more > 0; --more) {
    character = (character << 6U) | (static_cast<unsigned char>(text[at++]) & 0x3fU);
  }
  return character;
}

/// Where the character that holds byte `at` starts.
inline std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && is_continuation(text[at])) --at;
  return at;
}

/// The byte `count` characters after `at`, or the end of the text.
inline std::size_t characters_after(std::string_view text, std::size_t at, std::size_t count) {
  for (; count > 0 && at < text.size(); --count) take_character(text, at);
  return at;
}

/// The byte `count` characters before `at`, or 0.
inline std::size_t characters_before(std::string_view text, std::size_t at, std::size_t count) {
  for (; count > 0 && at > 0; --count) at = character_start(text, at - 1);
  return at;
}

inline std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (const char byte : text) count += is_continuation(byte) ? 0 : 1;
  return count;
}

/// Takes the first line off a text whose lines end in "\n".
inline std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() < text.size() ? line.size() + 1 : line.size());
  return line;
}

}  // namespace netling
