#include <fast_float/fast_float.h>

#include <cmath>

#include "common/limits.h"
#include "data/reading/numbers.h"

namespace netling {

double plain_number(std::string_view cell) {
  double number = no_number;
  const char* start = cell.data();
  const char* end = start + cell.size();
  const auto result = fast_float::from_chars(start, end, number);
  return result.ptr == end && std::abs(number) <= limits::number ? number : no_number;
}

}  // namespace netling
