#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "common/error.h"

namespace netling {

/// A part of a resolved recipe that knows its place, for messages. It spares layers the JSON
/// library, whose inline code would be repeated in each. The recipe must outlive it.
class Settings {
 public:
  explicit Settings(const nlohmann::ordered_json& value, std::string place = "")
      : value_(&value), place_(std::move(place)) {}

  [[nodiscard]] bool has(std::string_view key) const;
  /// Refuses a key that is absent.
  Settings operator[](std::string_view key) const;
  Settings operator[](int index) const;

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] int size() const;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double precise() const;
  [[nodiscard]] float number() const { return static_cast<float>(precise()); }
  [[nodiscard]] int whole() const { return static_cast<int>(precise()); }

  /// The name of something that is written as a name, or as an object with a `type`.
  [[nodiscard]] std::string_view type() const {
    return is_text() ? text() : (*this)["type"].text();
  }
  [[nodiscard]] const std::string& place() const { return place_; }

  /// Throws an Error whose path is this place.
  [[noreturn]] void refuse(TextParts problem, TextParts remedy = {},
                           const char* code = code::bad_recipe) const;

 private:
  const nlohmann::ordered_json* value_;
  std::string place_;
};

}  // namespace netling
