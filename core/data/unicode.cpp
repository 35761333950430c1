#include "data/unicode.h"

#include <cstdlib>
#include <memory>
#include <new>

#ifdef __EMSCRIPTEN__

#include <emscripten/em_js.h>

// Unicode's tables would double the download, and the JavaScript engine has them already. It does
// not fold case, but going to capitals and back merges the same letters, except for the dotless i.
// A sigma then still has two small forms.
// clang-format off
EM_JS_DEPS(netling_unicode, "$UTF8ToString,$stringToUTF8");
EM_JS(std::size_t, netling_fold, (const char* text, std::size_t size, char* out, std::size_t room), {
  const fold = (letters) => letters.toLowerCase().toUpperCase().toLowerCase();
  const parts = UTF8ToString(text >>> 0, size).normalize("NFKD").split("\u0131").map(fold);
  return stringToUTF8(parts.join("\u0131").replaceAll("\u03c2", "\u03c3").normalize("NFKD"), out >>> 0, room);
})
// clang-format on

namespace netling {

std::string fold_unicode(std::string_view text) {
  // No character grows more than elevenfold in form KD (Unicode's annex 15).
  std::string out(11 * text.size() + 1, '\0');
  out.resize(netling_fold(text.data(), text.size(), out.data(), out.size()));
  return out;
}

}  // namespace netling

#else

#include <utf8proc.h>

namespace netling {
namespace {

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | options));
  if (size < 0) throw std::bad_alloc();  // the text is well-formed
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return {bytes, bytes + size};
}

}  // namespace

std::string fold_unicode(std::string_view text) {
  return mapped(mapped(text, 0), UTF8PROC_CASEFOLD);
}

}  // namespace netling

#endif
