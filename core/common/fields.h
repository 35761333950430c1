#pragma once

// Structs to JSON and back. `npm run generate` writes the TypeScript types of results from the same
// declarations, so a field is added in one place.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/json.h"

/// Lists a struct's fields. In JSON their names are in camel case.
#define NETLING_FIELDS(...)                                \
  static constexpr const char* field_names = #__VA_ARGS__; \
  template <class Visit>                                   \
  void visit_fields(Visit visit) {                         \
    visit(__VA_ARGS__);                                    \
  }                                                        \
  template <class Visit>                                   \
  void visit_fields(Visit visit) const {                   \
    visit(__VA_ARGS__);                                    \
  }

namespace netling {

/// A number that may be undefined. It is then NaN, and absent from JSON.
struct Measure {
  Measure(double value = std::numeric_limits<double>::quiet_NaN()) : value(value) {}
  operator double() const { return value; }
  [[nodiscard]] bool is_defined() const { return std::isfinite(value); }

  double value;
};

/// Items in order, each under a name: a JSON object whose keys come from the data.
template <class Item>
struct Named {
  std::vector<std::pair<std::string, Item>> items;
};

namespace fields {

/// The first of a list of names such as `a, best_epoch`, in camel case. `names` moves past it.
std::string take_name(std::string_view& names);
std::string name_at(std::string_view names, int index);
/// Refuses a name that is not in the list.
int index_of(std::string_view names, const Json& name);
/// Whole numbers are written without a fraction.
Json from_number(double number);
/// Refuses anything but a whole number from 0 to 2⁵³.
std::int64_t to_count(const Json& json);

template <class Value>
concept Struct = requires { Value::field_names; };
/// An enum is written by its name. `names_of(Enum)` lists them in order.
template <class Value>
concept Enum = std::is_enum_v<Value>;

/// JSON has no word for a number that overflowed, so any such is left out.
template <class Value>
concept MayBeAbsent = std::is_same_v<Value, Measure> || std::is_same_v<Value, double> ||
                      requires(Value value) { value.has_value(); };

template <class Value>
Value absent() {
  if constexpr (std::is_same_v<Value, double>) return Measure();
  return {};
}

template <class Value>
bool is_present(const Value& /*value*/) {
  return true;
}
template <class Value>
bool is_present(const std::optional<Value>& value) {
  return value.has_value();
}
inline bool is_present(double value) { return std::isfinite(value); }
inline bool is_present(const Measure& value) { return value.is_defined(); }

}  // namespace fields

template <fields::Enum Value>
std::string name_of(Value value) {
  return fields::name_at(names_of(value), static_cast<int>(value));
}

template <class Value>
Json as_json(const Value& value) {
  if constexpr (fields::Struct<Value>) {
    Json object = Json::object();
    std::string_view names = Value::field_names;
    const auto add = [&](const auto& field) {
      const std::string name = fields::take_name(names);
      if (fields::is_present(field)) object[name] = as_json(field);
    };
    value.visit_fields([&](const auto&... each) { (add(each), ...); });
    return object;
  } else if constexpr (fields::Enum<Value>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::string> ||
                       std::is_same_v<Value, Json>) {
    return value;
  } else if constexpr (std::is_convertible_v<Value, double>) {
    return fields::from_number(static_cast<double>(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? as_json(*value) : Json();
  } else if constexpr (requires { value.items; }) {
    Json object = Json::object();
    for (const auto& [name, item] : value.items) object[name] = as_json(item);
    return object;
  } else {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(as_json(item));
    return list;
  }
}

/// Throws Json::exception for a value of the wrong type, and for a missing field that must be
/// there.
template <class Value>
Value read_json(const Json& json) {
  Value value{};
  if constexpr (fields::Struct<Value>) {
    std::string_view names = Value::field_names;
    const auto read = [&]<class Field>(Field& field) {
      const std::string name = fields::take_name(names);
      const bool is_absent = fields::MayBeAbsent<Field> && !json.contains(name);
      field = is_absent ? fields::absent<Field>() : read_json<Field>(json.at(name));
    };
    value.visit_fields([&](auto&... each) { (read(each), ...); });
  } else if constexpr (fields::Enum<Value>) {
    value = static_cast<Value>(fields::index_of(names_of(value), json));
  } else if constexpr (std::is_same_v<Value, Json>) {
    value = json;
  } else if constexpr (std::is_same_v<Value, Measure>) {
    value = json.get<double>();
  } else if constexpr (std::is_same_v<Value, std::int64_t>) {
    value = fields::to_count(json);
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    value = json.get<Value>();
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) value = read_json<typename Value::value_type>(json);
  } else if constexpr (requires { value.items; }) {
    using Item = typename decltype(value.items)::value_type::second_type;
    for (const auto& [name, item] : json.get_ref<const Json::object_t&>()) {
      value.items.emplace_back(name, read_json<Item>(item));
    }
  } else {
    for (const Json& item : json.get_ref<const Json::array_t&>()) {
      value.push_back(read_json<typename Value::value_type>(item));
    }
  }
  return value;
}

}  // namespace netling
