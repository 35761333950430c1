#include "data/language/alphabet.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/distinct.h"
#include "data/json_fields.h"
#include "data/language/utf8.h"

namespace netling {

Alphabet::Alphabet(std::u32string characters) : characters_(std::move(characters)) {
  for (char32_t character = 0; character < ascii_.size(); ++character) {
    ascii_[character] = static_cast<std::int16_t>(search(character));
  }
}

Alphabet Alphabet::of(std::span<const CharacterCount> counts) {
  std::vector<bool> is_kept(counts.size(), std::ssize(counts) <= limits::alphabet);
  std::u32string characters;
  if (std::ssize(counts) > limits::alphabet) {
    std::vector<std::uint32_t> each;
    each.reserve(counts.size());
    // A list cannot do without its line end.
    for (const auto [character, count] : counts) each.push_back(character == U'\n' ? ~0U : count);
    const std::vector<Row> order = commonest_first(each);
    for (const Row at : std::span(order).first(limits::alphabet - 1)) is_kept[at] = true;
  }
  for (std::size_t at = 0; at < counts.size(); ++at) {
    if (is_kept[at]) characters += counts[at].character;
  }
  if (characters.size() < counts.size() && !std::ranges::binary_search(characters, replacement)) {
    characters.insert(std::ranges::lower_bound(characters, replacement), replacement);
  }
  return Alphabet(std::move(characters));
}

int Alphabet::search(char32_t character) const {
  for (const char32_t wanted : {character, replacement}) {
    const auto found = std::ranges::lower_bound(characters_, wanted);
    if (found != characters_.end() && *found == wanted) {
      return static_cast<int>(found - characters_.begin());
    }
  }
  return absent;
}

std::string Alphabet::spell(int index) const {
  std::string text;
  append_utf8(text, characters_[index]);
  return text;
}

std::vector<std::string> Alphabet::spellings() const {
  std::vector<std::string> all;
  all.reserve(characters_.size());
  for (int index = 0; index < size(); ++index) all.push_back(spell(index));
  return all;
}

void Language::add_json(Json& encoder) const {
  put_texts(encoder, "alphabet", alphabet.spellings());
  put_number(encoder, "context", context);
  put_flag(encoder, "list", is_list);
  put_text(encoder, "start", alphabet.spell(start));
}

Language Language::from_json(const Json& encoder) {
  const auto expect = [](bool holds, const char* key) {
    if (holds) return;
    refuse(code::bad_model, {"The model file is corrupt: its encoder's ", key, " is not valid."});
  };
  const auto character_in = [&](const Json* spelt, const char* key) {
    expect(spelt != nullptr && spelt->is_string(), key);
    const std::string& text = text_of(*spelt);
    expect(text_length(text) == text.size() && count_characters(text) == 1, key);
    std::size_t at = 0;
    return take_character(text, at);
  };

  const Json* letters = field(encoder, "alphabet");
  expect(letters != nullptr && letters->is_array() && letters->size() >= 2 &&
             std::ssize(*letters) <= limits::alphabet,
         "alphabet");
  std::u32string characters;
  for (const Json& letter : *letters) {
    const char32_t character = character_in(&letter, "alphabet");
    expect(characters.empty() || characters.back() < character, "alphabet");
    characters += character;
  }
  const Json* context = field(encoder, "context");
  expect(context != nullptr && context->is_number_integer() && *context >= 1 &&
             *context <= limits::context,
         "context");
  const Json* list = field(encoder, "list");
  expect(list != nullptr && list->is_boolean(), "list");
  const std::size_t start = characters.find(character_in(field(encoder, "start"), "start"));
  expect(start != std::u32string::npos && (*list == false || characters[start] == U'\n'), "start");
  return {Alphabet(std::move(characters)), context->get<int>(), list->get<bool>(),
          static_cast<int>(start)};
}

}  // namespace netling
