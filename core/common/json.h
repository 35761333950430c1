#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace netling {

/// Recipes, reports and everything else that crosses the bindings. Keys keep their order.
using Json = nlohmann::ordered_json;

/// Parses JSON whose nesting is known to be shallow, such as a schema, in linear time.
Json parse_shallow_json(std::string_view text);

/// Parses JSON that a user wrote. Refuses with `code` text that is broken (naming `what`, the
/// line and the column) or nested past the limit.
Json parse_json(std::string_view text, const char* code, std::string_view what);

}  // namespace netling
