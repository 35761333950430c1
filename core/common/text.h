#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace netling {

/// One part of a message: some text or a number. It refers to the text and does not copy it.
class TextPart {
 public:
  TextPart(const char* text) : text_(text) {}
  TextPart(std::string_view text) : text_(text) {}
  TextPart(const std::string& text) : text_(text) {}
  template <class Number>
    requires(std::is_arithmetic_v<Number> && !std::is_same_v<Number, char>)
  TextPart(Number number) : number_(static_cast<double>(number)), is_number_(true) {}

  void append_to(std::string& out) const;

 private:
  std::string_view text_;
  double number_ = 0;
  bool is_number_ = false;
};

using TextParts = std::initializer_list<TextPart>;

/// Joins parts: `join({"layers[", 2, "]"})`. Whole numbers are written in full and others to six
/// digits. It stands in for std::format and iostreams, which add 115 and 52 KB to the wasm build.
std::string join(TextParts parts);

/// `line 3, column 14` for a byte of `text`.
std::string position_of(std::string_view text, std::size_t byte);

/// The sentence that ends a message about an unknown name: `Did you mean "relu"?` when one of
/// `known` is near, and otherwise the list of choices.
std::string suggest(std::string_view name, std::span<const std::string> known);

}  // namespace netling
