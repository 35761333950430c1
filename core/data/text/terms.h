#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netling {

/// A piece of a text that a model can know. docs/text.md gives the rule.
struct Term {
  enum Kind : std::uint8_t { word, pair, run };
  static constexpr std::array kinds{word, pair, run};

  Kind kind = word;
  std::string_view text;
};

/// Cuts texts into terms: `Win £5!` has the words `win`, `£`, `5` and `!`, the pairs `win £`,
/// `£ 5` and `5 !`, and runs of three to five characters such as ` wi` and `£0! `.
class TermReader {
 public:
  explicit TermReader(bool has_runs) : has_runs_(has_runs) {}

  /// Every term, as often as it occurs. They last until the next call.
  std::span<const Term> read(std::string_view text);

 private:
  void add_character(char32_t character);
  void end_word();
  void end_stretch();

  bool has_runs_;
  std::string words_;                       // each with a space after it
  std::vector<std::uint32_t> word_starts_;  // of each, and of the next
  std::string stretches_;              // what lies between spaces, each with a space either side
  std::vector<std::uint32_t> places_;  // in stretches_, of the current one's characters
  std::vector<std::array<std::uint32_t, 2>> runs_;  // where each starts and ends in stretches_
  std::vector<Term> terms_;
};

/// The part of a cell that is read.
std::string_view start_of_cell(std::string_view text);

/// The character that well-formed UTF-8 starts with, which is taken off it.
char32_t take_character(std::string_view& text);

enum class CharacterRole : std::uint8_t { letter, space, lone };
CharacterRole role_of(char32_t character);

}  // namespace netling
