#include "common/json.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/error.h"
#include "common/limits.h"

namespace netling {
namespace {

/// The path of a refusal of `text`: only a recipe has one. With a `byte` it is `recipe:LINE`.
std::string path_in(const char* code, std::string_view text = {}, std::size_t byte = 0) {
  if (std::string_view(code) != code::bad_recipe) return {};
  if (text.empty()) return "recipe";
  return join({"recipe:", std::ranges::count(text.substr(0, byte), '\n') + 1});
}

/// Refuses nesting that would overflow the stack of a later copy, and objects so large that
/// looking up their keys, which is linear, would take long.
void check_size(std::string_view text, const char* code, std::string_view what) {
  std::vector<std::int64_t> keys{0};  // of each open object or list
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quoted) {
      if (letter == '\\') ++at;
      quoted = letter != '"';
    } else if (letter == '"') {
      quoted = true;
    } else if (letter == '{' || letter == '[') {
      if (std::ssize(keys) > limits::json_depth) {
        refuse(code,
               {what, " is nested more than ", limits::json_depth, " deep, at ",
                position_of(text, at), "."},
               {}, {path_in(code, text, at)});
      }
      keys.push_back(0);
    } else if ((letter == '}' || letter == ']') && keys.size() > 1) {
      keys.pop_back();
    } else if (letter == ':' && ++keys.back() > limits::json_keys) {
      refuse(code, {what, " has an object of more than ", limits::json_keys, " keys."}, {},
             {path_in(code)});
    }
  }
}

}  // namespace

Json parse_json(std::string_view text, const char* code, std::string_view what) {
  check_size(text, code, what);
  try {
    Json json = parse_shallow_json(text);
    // The library takes a zero byte for the end of the text.
    if (text.find('\0') != std::string_view::npos) {
      refuse(code, {what, " holds a zero byte."}, {}, {path_in(code)});
    }
    return json;
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) {
      refuse(
          code,
          {what, " is not valid JSON: it ends too early, at ", position_of(text, text.size()), "."},
          {}, {path_in(code, text, text.size())});
    }
    refuse(code, {what, " is not valid JSON, at ", position_of(text, error.byte - 1), "."},
           {"Look there for a missing or extra comma, quote or bracket."},
           {path_in(code, text, error.byte - 1)});
  } catch (const Json::out_of_range&) {
    refuse(code, {what, " holds a number that is too large."}, {}, {path_in(code)});
  }
}

}  // namespace netling
