#include "data/text/terms.h"

#include <algorithm>
#include <cstdlib>

#include "common/limits.h"
#include "data/characters.h"
#include "data/spellings.h"

namespace netling {
namespace {

constexpr std::size_t shortest_run = 3;
constexpr std::size_t longest_run = 5;

class CharacterRoles {
 public:
  CharacterRoles() {
    add(spellings::spaces, CharacterRole::space);
    add(spellings::lone_characters, CharacterRole::lone);
    for (char32_t character = 0; character < ascii_.size(); ++character) {
      ascii_[character] = search(character);
    }
  }

  CharacterRole operator[](char32_t character) const {
    return character < ascii_.size() ? ascii_[character] : search(character);
  }

 private:
  struct CodeRange {
    unsigned long first;
    unsigned long last;
    CharacterRole role;
  };

  void add(std::string_view ranges, CharacterRole role) {
    std::string text(ranges);
    for (char* next = text.data(); *next != 0;) {
      const unsigned long first = std::strtoul(next, &next, 16);
      ranges_.push_back({first, std::strtoul(next + 1, &next, 16), role});
    }
  }

  [[nodiscard]] CharacterRole search(char32_t character) const {
    for (const CodeRange& range : ranges_) {
      if (character >= range.first && character <= range.last) return range.role;
    }
    return CharacterRole::letter;
  }

  std::vector<CodeRange> ranges_;
  std::array<CharacterRole, 128> ascii_{};
};

/// Unicode folds Cherokee to capitals, and JavaScript to small letters.
char32_t with_cherokee_capital(char32_t character) {
  if (character >= 0xab70 && character <= 0xabbf) return character - 0xab70 + 0x13a0;
  return character >= 0x13f8 && character <= 0x13fd ? character - 8 : character;
}

}  // namespace

std::string_view start_of_cell(std::string_view text) {
  if (std::ssize(text) <= limits::text_characters) return text;
  std::size_t end = 0;
  for (std::int64_t characters = 0; end < text.size(); ++end) {
    if (!is_continuation(text[end]) && ++characters > limits::text_characters) break;
  }
  return text.substr(0, end);
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  char32_t character = length == 1 ? lead : lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) character = character << 6U | (byte & 0x3fU);
  text.remove_prefix(std::min(length, text.size()));
  return character;
}

CharacterRole role_of(char32_t character) {
  static const CharacterRoles roles;
  return roles[character];
}

void TermReader::end_word() {
  if (words_.size() == word_starts_.back()) return;
  words_ += ' ';
  word_starts_.push_back(static_cast<std::uint32_t>(words_.size()));
}

void TermReader::end_stretch() {
  if (places_.size() == 1) return;
  const auto space = static_cast<std::uint32_t>(stretches_.size());
  stretches_ += ' ';
  places_.push_back(space);
  places_.push_back(space + 1);
  for (std::size_t length = shortest_run; length <= longest_run; ++length) {
    for (std::size_t first = 0; first + length < places_.size(); ++first) {
      runs_.push_back({places_[first], places_[first + length]});
    }
  }
  places_.assign(1, space);
}

void TermReader::add_character(char32_t character) {
  const CharacterRole role = role_of(character);
  if (role != CharacterRole::letter) end_word();
  if (role == CharacterRole::space) return end_stretch();
  append_utf8(words_, character);
  if (role == CharacterRole::lone) end_word();
  if (!has_runs_) return;
  // A word has a number's digits, and runs have its form: one price or telephone is like another.
  places_.push_back(static_cast<std::uint32_t>(stretches_.size()));
  append_utf8(stretches_, character >= '0' && character <= '9' ? '0' : character);
}

std::span<const Term> TermReader::read(std::string_view text) {
  words_.clear();
  word_starts_.assign(1, 0);
  stretches_ = " ";
  places_.assign(1, 0);
  runs_.clear();
  const std::string plain = folded(start_of_cell(text));
  for (std::string_view rest = plain; !rest.empty();) {
    add_character(with_cherokee_capital(take_character(rest)));
  }
  add_character(' ');

  terms_.clear();
  for (const Term::Kind kind : {Term::word, Term::pair}) {
    const std::size_t length = kind == Term::word ? 1 : 2;
    for (std::size_t first = 0; first + length < word_starts_.size(); ++first) {
      const std::uint32_t start = word_starts_[first];
      terms_.push_back({kind, {&words_[start], word_starts_[first + length] - 1 - start}});
    }
  }
  for (const auto [start, end] : runs_) {
    terms_.push_back({Term::run, {&stretches_[start], end - start}});
  }
  return terms_;
}

}  // namespace netling
