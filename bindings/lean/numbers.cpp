// Reading and writing numbers. JavaScript does both exactly, which spares a lean binary 10 KB.

#include <emscripten/em_js.h>

#include <cmath>
#include <cstdarg>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "common/error.h"

// clang-format off
EM_JS_DEPS(netling_numbers, "$UTF8ToString,$stringToUTF8");
EM_JS(double, netling_read_number, (const char* text), { return Number(UTF8ToString(text >>> 0)); })

// As "%.*g", or with no digits as "%.0f". It writes nothing for a number that lies halfway between
// two texts, as C rounds that to even and JavaScript away from 0.
EM_JS(int, netling_write_number, (char* text, std::size_t room, double number, int digits), {
  let written = number.toFixed(0);
  if (digits) {
    if (/^50*e/.test(Math.abs(number).toExponential(99).slice(digits + 1))) return 0;
    const rounded = number.toExponential(digits - 1);
    const [front, power] = rounded.split("e");
    written = power < -4 || power >= digits
        ? Number(front) + "e" + power[0] + power.slice(1).padStart(2, "0")
        : String(Number(rounded));
  }
  return stringToUTF8(written, text >>> 0, room);
})
// clang-format on

/// As in ../strtod.cpp.
extern "C" double __wrap_strtod(const char* text, char** end) {
  if (end != nullptr) *end = const_cast<char*>(text + std::strlen(text));
  return netling_read_number(text);
}

/// Only the formats of common/text.cpp and data/reading/numbers.cpp. Others are left to a full
/// binary.
extern "C" int __wrap_snprintf(char* text, std::size_t room, const char* format, ...) {
  const std::string_view form = format;
  if (form != "%.0f" && form != "%g" && form != "%.*g") netling::refuse_silently();
  std::va_list values;
  va_start(values, format);
  const int digits = form == "%.*g" ? va_arg(values, int) : form == "%g" ? 6 : 0;
  const double number = va_arg(values, double);
  va_end(values);
  const bool is_plain = std::isfinite(number) && (number != 0 || !std::signbit(number)) &&
                        digits <= 15 && (digits > 0 || number == std::trunc(number));
  const int length = is_plain ? netling_write_number(text, room, number, digits) : 0;
  if (length == 0) netling::refuse_silently();
  return length;
}
