#pragma once

#include <string>

#include "common/json.h"

namespace netling {

/// Checks `value` against `schema` and returns it with every default written out, its keys in the
/// schema's order. `place` starts the path of each refusal: `layers[2]`, or nothing for a whole
/// recipe.
///
/// The schema is the part of JSON Schema that recipes need: `type` (one name), `enum`, `const`,
/// `default`, `description`, `minimum`, `maximum`, `exclusiveMinimum`, `exclusiveMaximum`,
/// `items`, `minItems`, `maxItems`, `properties`, `required`, `additionalProperties` (a schema;
/// without it an unknown key is refused), `anyOf` (choices of different JSON types), `oneOf`
/// (objects told apart by the `const` of their `type` property) and, for a list's items, `$ref`
/// (a pointer into `schema` itself). `examples` lists known names of
/// a string that is checked elsewhere, `advanced: true` marks a rarely used setting, and
/// `images: true` and `sequences: true` a layer that is only for those.
Json resolve(const Json& value, const Json& schema, const std::string& place);

}  // namespace netling
