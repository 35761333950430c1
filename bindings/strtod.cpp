// The JSON library reads its numbers with strtod. The C library's does so in 128-bit arithmetic,
// which is slow in WebAssembly and adds 6 KB to a binary. Tables need fast_float anyway.

#include <fast_float/fast_float.h>

#include <cstring>

/// The linker sends calls of strtod here. Only for numbers as JSON spells them.
extern "C" double __wrap_strtod(const char* text, char** end) {
  double number = 0;
  const char* after = fast_float::from_chars(text, text + std::strlen(text), number).ptr;
  if (end != nullptr) *end = const_cast<char*>(after);
  return number;
}
