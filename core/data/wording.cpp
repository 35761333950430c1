#include "data/wording.h"

#include "common/error.h"
#include "data/characters.h"

namespace netling {
namespace {

constexpr std::size_t most_mentions = 8;

}  // namespace

void add_note(Notes& notes, std::initializer_list<TextPart> sentence) {
  notes.push_back(join(sentence));
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string out = "\"";
  for (const char byte : text) {
    if (out.size() > longest && !is_continuation(byte)) return out + "…\"";
    if (byte == '"') {
      out += "”";  // so that a quote ends at the next straight mark
    } else {
      // Control characters would break the line, or steer a terminal.
      out += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return out + '"';
}

std::string counted(std::size_t count, std::string_view noun) {
  return join({count, " ", noun, count == 1 ? "" : "s"});
}

void Mentions::add(std::initializer_list<TextPart> item) {
  if (++count_ > most_mentions) return;
  if (count_ > 1) listed_ += ", ";
  listed_ += join(item);
}

std::string Mentions::text() const {
  if (count_ <= most_mentions) return listed_;
  return join({listed_, " and ", count_ - most_mentions, " more"});
}

void Mentions::note(Notes& notes, std::string_view before, std::string_view after) const {
  if (count_ > 0) add_note(notes, {before, text(), after});
}

void check_limit(double count, double limit, std::string_view what) {
  if (count <= limit) return;
  refuse(code::over_limit, {"The data has more than ", limit, " ", what, ", which is the limit."},
         {"Use a part of it."});
}

}  // namespace netling
