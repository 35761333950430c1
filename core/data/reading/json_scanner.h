#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace netling {

/// Walks along JSON text, refusing what is broken by its line and column. It also takes the NaN
/// and Infinity that Python writes.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : text_(text) {}

  /// The next character that is not a space, or 0 at the end.
  char peek();
  bool take(char letter);
  /// Moves to the next item of a list or object whose bracket has been taken. Returns false, and
  /// takes `close`, when there is none.
  bool next_item(char close, bool is_first);
  /// Takes a key and its colon. This and value() return a view of the text or of `buffer`.
  std::string_view key(std::string& buffer);
  /// Takes any value as a cell: null is empty, and a list or an object stays JSON text.
  std::string_view value(std::string& buffer, int depth);

  /// Skips to the end of the list or text that the scanner is in, without checking it, and counts
  /// the lists and objects there. It may stop past `most` of them.
  std::size_t skip_items(std::size_t most);

  /// Refuses nesting past the limit.
  void check_depth(int depth) const;
  [[noreturn]] void fail(std::string_view expected) const;

  [[nodiscard]] double share() const {
    return static_cast<double>(at_) / static_cast<double>(text_.size());
  }

 private:
  std::string_view string(std::string& buffer);
  std::uint32_t escaped_character();
  std::uint32_t hex_digits();

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace netling
