#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace netling {

/// A pass over a whole file takes this much of it in each call, because browsers swap in optimised
/// code only between calls.
inline constexpr std::size_t stretch_bytes = 65'536;

/// The length of the longest start of `bytes` that is well-formed UTF-8 and has no zero byte.
std::size_t text_length(std::string_view bytes);

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_letter(char letter) { return (letter | 32) >= 'a' && (letter | 32) <= 'z'; }
/// True for the second and later bytes of a UTF-8 character.
constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

bool has_digit(std::string_view text);

/// `a == b`, without the call of memcmp that costs more than comparing a cell.
constexpr bool same_text(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (a[at] != b[at]) return false;
  }
  return true;
}

/// `text` without the spaces around it, no-break spaces and byte order marks included.
std::string_view trimmed(std::string_view text);

/// These take off the first of `choices` that `text` starts or ends with. False when it has none.
bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> choices);
bool take_suffix(std::string_view& text, std::initializer_list<std::string_view> choices);

/// `-999` for `-999.0`, and any other text as it is.
std::string_view without_zero_fraction(std::string_view text);

/// True when `word` is one of the space-separated `words`.
bool is_one_of(std::string_view word, std::string_view words);

/// `text` as it is compared: with its letter case folded, in Unicode's normal form KD, and with
/// runs of spaces as one.
std::string folded(std::string_view text);

void append_utf8(std::string& out, std::uint32_t character);

}  // namespace netling
