#include "data/language/corpus.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/json_fields.h"
#include "data/language/recognition.h"
#include "data/language/utf8.h"
#include "data/store.h"

namespace netling {
namespace {

/// Counts the characters of `stretch` by their code point.
[[gnu::noinline]] void tally_characters(std::string_view stretch,
                                        std::vector<std::uint32_t>& tally) {
  for (std::size_t at = 0; at < stretch.size();) {
    const char32_t character = take_character(stretch, at);
    if (character >= tally.size()) tally.resize(character + 1);
    ++tally[character];
  }
}

void check_corpus(std::string_view text) {
  check_limit(static_cast<double>(text.size()), limits::file_bytes, "bytes");
  const std::size_t bad = text_length(text);
  if (bad == text.size()) return;
  refuse(code::bad_data,
         {"The file is not UTF-8 text: it has ",
          text[bad] == 0 ? "a zero byte" : "a byte that is no character", " at ",
          position_of(text, bad), "."},
         {"Save it as plain text in UTF-8, or name its encoding."}, {"options.encoding"});
}

/// Takes out what differs between the systems that saved one text: marks at its ends, and "\r".
void unify_line_ends(std::string& text) {
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  if (text.ends_with('\x1a')) text.pop_back();
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    const bool is_return = text[at] == '\r';
    if (is_return && at + 1 < text.size() && text[at + 1] == '\n') continue;
    text[kept++] = is_return ? '\n' : text[at];
  }
  text.resize(kept);
}

/// A list's blank lines are no items.
std::size_t count_lines(const Corpus& corpus) {
  std::size_t count = 0;
  for (std::string_view rest = corpus.text; !rest.empty();) {
    if (!trimmed(next_line(rest)).empty() || !corpus.is_list) ++count;
  }
  return count;
}

}  // namespace

Corpus::Corpus(std::string utf8) : text(std::move(utf8)) {
  std::vector<std::uint32_t> tally;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = character_start(text, std::min(at + stretch_bytes, text.size()));
    tally_characters(std::string_view(text).substr(at, end - at), tally);
    at = end;
  }
  for (char32_t character = 0; character < tally.size(); ++character) {
    if (tally[character] > 0) counts.push_back({character, tally[character]});
    characters += tally[character];
  }
}

Dataset read_text(std::string text) {
  check_corpus(text);
  unify_line_ends(text);
  if (trimmed(text).empty()) refuse(code::bad_data, {"The text is empty."});
  const auto corpus = std::make_shared<Corpus>(std::move(text));
  corpus->is_list = looks_like_list(corpus->text);
  const auto store = std::make_shared<Dataset::Store>();
  store->kind = Dataset::Kind::text;
  store->table.rows = count_lines(*corpus);
  store->corpus = corpus;
  return Dataset(store);
}

Dataset read_table_or_text(std::string text, const ReadOptions& options) {
  return is_read_as_text(text, options) ? read_text(std::move(text)) : read_table(text, options);
}

Dataset text_as_table(const Dataset& text, std::vector<std::string> columns) {
  return read_table(text.corpus()->text, {.model_columns = std::move(columns)})
      .with_notes(text.notes());
}

Json describe_text(const Dataset& data) {
  constexpr std::size_t shown_characters = 2'000;
  const Corpus& corpus = *data.corpus();
  Json alphabet = Json::array();
  for (const auto [character, count] : corpus.counts) {
    std::string spelt;
    append_utf8(spelt, character);
    Json& entry = alphabet.emplace_back();
    put_text(entry, "character", spelt);
    put_number(entry, "count", count);
  }
  Json text;
  put_number(text, "characters", static_cast<double>(corpus.characters));
  put_flag(text, "list", corpus.is_list);
  put(text, "alphabet", std::move(alphabet));
  put_text(text, "start",
           corpus.text.substr(0, characters_after(corpus.text, 0, shown_characters)));

  Json summary;
  put_text(summary, "kind", "text");
  put_number(summary, "rows", static_cast<double>(data.rows()));
  put(summary, "columns", Json::array());
  put(summary, "text", std::move(text));
  put_texts(summary, "notes", data.notes());
  return summary;
}

}  // namespace netling
