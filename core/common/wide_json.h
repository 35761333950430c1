#pragma once

#include <string_view>

#include "common/json.h"

namespace netling {

/// As Json::parse, in linear time however many keys an object has. The nesting must be shallow.
Json parse_wide_json(std::string_view text);

}  // namespace netling
