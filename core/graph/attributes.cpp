#include "graph/attributes.h"

#include <cmath>
#include <vector>

#include "common/json.h"

namespace netling {
namespace {

/// The decimal with the fewest digits that rounds to `value`.
double shortest_decimal(float value) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int first = -static_cast<int>(std::floor(std::log10(std::abs(value))));
  // A float has at most nine digits, and a double holds powers of ten exactly up to 1e22.
  for (int places = first; places >= 0 && places < first + 9 && places <= 22; ++places) {
    const double scale = std::pow(10.0, places);
    const double rounded = std::round(value * scale) / scale;
    if (static_cast<float>(rounded) == value) return rounded;
  }
  return value;
}

}  // namespace

void Attributes::set(const char* name, int value) const { (*object_)[name] = value; }
void Attributes::set(const char* name, double value) const { (*object_)[name] = value; }
void Attributes::set(const char* name, float value) const { set(name, shortest_decimal(value)); }
void Attributes::set(const char* name, std::string_view value) const { (*object_)[name] = value; }

void Attributes::set(const char* name, std::span<const int> values) const {
  (*object_)[name] = std::vector(values.begin(), values.end());
}

void Attributes::set(const char* name, std::span<const float> values) const {
  Json& list = (*object_)[name] = Json::array();
  for (const float value : values) list.push_back(shortest_decimal(value));
}

void Attributes::set_flag(const char* name, bool value) const { (*object_)[name] = value; }

void Attributes::append(const char* name, std::string_view value) const {
  (*object_)[name].push_back(value);
}

void Attributes::append(const char* name, std::span<const int> values) const {
  (*object_)[name].push_back(std::vector(values.begin(), values.end()));
}

}  // namespace netling
