#pragma once

#include <string_view>

#include "common/json.h"

namespace netling {

/// The newest version of recipes that this build reads, and the one that it writes.
inline constexpr int recipe_version = 1;

/// The JSON Schema of a recipe. A setting without a `default` is chosen to suit the data.
const Json& recipe_schema();

/// Parses a recipe that a user wrote. Broken text is refused with its line and column.
Json parse_recipe(std::string_view text);

/// Checks a recipe against the schema, and writes out the defaults that do not depend on data.
Json check_recipe(const Json& recipe);

/// Checks the recipe of a model file, which must also hold the settings that depend on data.
Json check_stored_recipe(const Json& recipe);

/// The schemas of `optimizer`, `schedule`, `batchSize`, `l1`, `l2`, `clipNorm`, `averaging` and
/// `shuffle`, as an object of properties.
Json trainer_schema();

}  // namespace netling
