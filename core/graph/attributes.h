#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>

namespace netling {

/// Where an operation writes what, besides its kind and its shapes, decides its numbers. Each
/// kind's are typed in bindings/types/graph.ts. It spares operations the JSON library.
class Attributes {
 public:
  /// `object` must outlive it.
  explicit Attributes(nlohmann::ordered_json& object) : object_(&object) {}

  void set(const char* name, int value) const;
  void set(const char* name, double value) const;
  /// Written with the fewest digits that give the same float: 0.1, and not 0.10000000149.
  void set(const char* name, float value) const;
  void set(const char* name, std::string_view value) const;
  void set(const char* name, std::span<const int> values) const;
  void set(const char* name, std::span<const float> values) const;
  void set_flag(const char* name, bool value) const;

  /// These two add an entry to a list.
  void append(const char* name, std::string_view value) const;
  void append(const char* name, std::span<const int> values) const;

 private:
  nlohmann::ordered_json* object_;
};

}  // namespace netling
