#include "data/reading/json_scanner.h"

#include <algorithm>

#include "common/error.h"
#include "common/limits.h"
#include "data/characters.h"
#include "data/wording.h"

namespace netling {
namespace {

/// Follows the brackets of a text that comes in stretches.
struct Brackets {
  std::size_t outermost = 0;  ///< How many have opened at depth 0.
  int depth = 0;
  bool quoted = false;

  /// Reads one stretch, unless the depth falls below 0 first. Returns how far it came.
  [[gnu::noinline]] std::size_t follow(std::string_view text) {
    const std::size_t end = std::min(text.size(), stretch_bytes);
    Brackets state = *this;  // a copy stays in registers
    std::size_t at = 0;
    for (; at < end; ++at) {
      const char letter = text[at];
      if (letter == '"') state.quoted = !state.quoted;
      if (letter < '[') continue;
      if (state.quoted) {
        if (letter == '\\') ++at;
      } else if (letter == '{' || letter == '[') {
        if (state.depth++ == 0) ++state.outermost;
      } else if ((letter == '}' || letter == ']') && --state.depth < 0) {
        break;
      }
    }
    *this = state;
    return std::min(at, text.size());
  }
};

}  // namespace

char JsonScanner::peek() {
  for (; at_ < text_.size(); ++at_) {
    const char letter = text_[at_];
    if (letter != ' ' && letter != '\n' && letter != '\r' && letter != '\t') return letter;
  }
  return 0;
}

bool JsonScanner::take(char letter) {
  if (peek() != letter) return false;
  ++at_;
  return true;
}

bool JsonScanner::next_item(char close, bool is_first) {
  if (take(close)) return false;
  if (is_first) return true;
  if (!take(',')) fail(close == ']' ? "a comma or ]" : "a comma or }");
  return !take(close);
}

std::string_view JsonScanner::key(std::string& buffer) {
  if (peek() != '"') fail("a name in quotes");
  const std::string_view name = string(buffer);
  if (!take(':')) fail("a colon");
  return name;
}

std::string_view JsonScanner::value(std::string& buffer, int depth) {
  const char first = peek();
  if (first == '"') return trimmed(string(buffer));
  const std::size_t start = at_;
  if (first == '[' || first == '{') {
    check_depth(depth + 1);
    ++at_;
    for (bool is_first = true; next_item(first == '[' ? ']' : '}', is_first); is_first = false) {
      if (first == '{') key(buffer);
      value(buffer, depth + 1);
    }
    return text_.substr(start, at_ - start);
  }
  for (; at_ < text_.size(); ++at_) {
    const char letter = text_[at_];
    if (!is_digit(letter) && !is_letter(letter) && letter != '.' && letter != '-' &&
        letter != '+') {
      break;
    }
  }
  const std::string_view word = text_.substr(start, at_ - start);
  if (is_digit(first) || first == '-') return word;
  if (word == "null") return "";
  if (!is_one_of(word, "true false NaN Infinity")) {
    at_ = start;
    fail("a value");
  }
  return word;
}

std::size_t JsonScanner::skip_items(std::size_t most) {
  Brackets brackets;
  while (at_ < text_.size() && brackets.depth >= 0 && brackets.outermost <= most) {
    at_ += brackets.follow(text_.substr(at_));
  }
  return brackets.outermost;
}

void JsonScanner::check_depth(int depth) const {
  check_limit(depth, limits::json_depth, "levels of nesting");
}

void JsonScanner::fail(std::string_view expected) const {
  if (at_ >= text_.size()) {
    refuse(code::bad_data,
           {"The JSON ends where ", expected, " should follow. The file may be cut short."});
  }
  refuse(code::bad_data,
         {"The JSON is broken at ", position_of(text_, at_), ": expected ", expected, "."});
}

std::string_view JsonScanner::string(std::string& buffer) {
  std::size_t start = ++at_;
  bool escaped = false;
  while (true) {
    while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\\') ++at_;
    if (at_ == text_.size()) fail("a closing quote");
    const std::string_view run = text_.substr(start, at_ - start);
    const bool closed = text_[at_++] == '"';
    if (closed && !escaped) return run;
    if (!escaped) buffer.clear();
    escaped = true;
    buffer += run;
    if (closed) return buffer;
    append_utf8(buffer, escaped_character());
    start = at_;
  }
}

/// Takes what follows a backslash.
std::uint32_t JsonScanner::escaped_character() {
  constexpr std::uint32_t replacement = 0xfffd;
  constexpr std::string_view letters = "\"\\/bfnrtu";
  const std::size_t found = at_ < text_.size() ? letters.find(text_[at_]) : std::string_view::npos;
  if (found == std::string_view::npos) fail("an escape such as \\n");
  if (text_[at_++] != 'u') return static_cast<std::uint32_t>("\"\\/\b\f\n\r\t"[found]);

  const std::uint32_t high = hex_digits();
  if (high < 0xd800 || high > 0xdfff) return high == 0 ? replacement : high;
  if (high > 0xdbff || !text_.substr(at_).starts_with("\\u")) return replacement;
  at_ += 2;
  const std::uint32_t low = hex_digits();
  if (low >= 0xdc00 && low <= 0xdfff) return 0x10000 + ((high - 0xd800) << 10U) + (low - 0xdc00);
  at_ -= 6;
  return replacement;
}

std::uint32_t JsonScanner::hex_digits() {
  std::uint32_t number = 0;
  for (int digits = 0; digits < 4; ++digits, ++at_) {
    const char letter = at_ < text_.size() ? text_[at_] : ' ';
    const int digit = is_digit(letter)    ? letter - '0'
                      : is_letter(letter) ? (letter | 32) - 'a' + 10
                                          : 16;
    if (digit > 15) fail("four hexadecimal digits");
    number = 16 * number + digit;
  }
  return number;
}

}  // namespace netling
