// What the lean binaries have in place of larger code. cmake/lean.cmake describes them.

#include "../boundary.h"
#include "common/error.h"
#include "data/reading/numbers.h"

namespace netling {

/// A full binary then meets the same refusal, and words it.
void refuse_silently() { __builtin_trap(); }

/// Only a few digits, as in the labels of toys. Any other text is left to a full binary.
double plain_number(std::string_view cell) {
  if (cell.empty() || cell.size() > 15) refuse_silently();
  double number = 0;
  for (const char digit : cell) {
    if (digit < '0' || digit > '9') refuse_silently();
    number = 10 * number + (digit - '0');
  }
  return number;
}

void bindings::list_as_changing(const char* name) {
  val::module_property("changing").call<void>("push", std::string(name));
}

}  // namespace netling
