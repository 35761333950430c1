#include "common/schema.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/error.h"

namespace netling {
namespace {

const char* path_of(const std::string& place) { return place.empty() ? "recipe" : place.c_str(); }

std::string inside(const std::string& place, const std::string& key) {
  return place.empty() ? key : join({place, ".", key});
}

/// A value as a message shows it.
std::string shown(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The names that a schema's `enum` or `const` allows.
const Json* allowed_values(const Json& schema) {
  if (schema.contains("enum")) return &schema["enum"];
  return schema.contains("const") ? &schema["const"] : nullptr;
}

/// Whether `value` is of the JSON type that `schema` describes.
bool has_type(const Json& value, const Json& schema) {
  if (schema.contains("anyOf")) {
    return std::ranges::any_of(schema["anyOf"],
                               [&](const Json& one) { return has_type(value, one); });
  }
  if (schema.contains("oneOf")) return value.is_object();
  if (schema.contains("type")) {
    return schema["type"] == "integer" ? value.is_number() : schema["type"] == value.type_name();
  }
  const Json* allowed = allowed_values(schema);
  return allowed == nullptr || std::ranges::any_of(*allowed, [&](const Json& one) {
           return std::string_view(one.type_name()) == value.type_name();
         });
}

/// What a schema takes, in words: `a whole number or "all"`.
std::string expected(const Json& schema) {
  std::string words;
  const auto add = [&](const std::string& choice) {
    words += (words.empty() ? "" : " or ") + choice;
  };
  if (schema.contains("anyOf")) {
    for (const Json& choice : schema["anyOf"]) {
      if (const std::string one = expected(choice); !words.ends_with(one)) add(one);
    }
  } else if (const Json* allowed = allowed_values(schema)) {
    for (const Json& choice : *allowed) add(shown(choice));
  } else if (schema.contains("oneOf")) {
    add(join({"an object such as {\"type\": ",
              shown(schema["oneOf"][0]["properties"]["type"]["const"]), "}"}));
  } else {
    const Json& type = schema["type"];
    add(type == "integer"   ? "a whole number"
        : type == "number"  ? "a number"
        : type == "string"  ? "text"
        : type == "boolean" ? "true or false"
        : type == "array"   ? "a list"
        : type == "object"  ? "an object"
                            : "null");
  }
  return words;
}

[[noreturn]] void refuse_type(const Json& value, const Json& schema, const std::string& place) {
  refuse_at(code::bad_recipe, {path_of(place)},
            {"expected ", expected(schema), ", but got ", shown(value), "."});
}

void check_allowed(const Json& value, const Json& schema, const std::string& place) {
  const Json* allowed = allowed_values(schema);
  if (allowed == nullptr) return;
  std::vector<std::string> names;
  for (const Json& choice : *allowed) {
    if (choice == value) return;
    if (choice.is_string()) names.push_back(choice);
  }
  if (!value.is_string()) refuse_type(value, schema, place);
  refuse_at(code::bad_recipe, {path_of(place)}, {shown(value), " is not known."},
            {suggest(value.get<std::string>(), names)});
}

Json resolve_number(const Json& value, const Json& schema, const std::string& place) {
  const double number = value;
  const auto check = [&](const char* key, const char* words, bool (*holds)(double, double)) {
    if (schema.contains(key) && !holds(number, schema[key])) {
      refuse_at(code::bad_recipe, {path_of(place)},
                {"must be ", words, schema[key].get<double>(), ", but is ", number, "."});
    }
  };
  check("minimum", "at least ", [](double a, double b) { return a >= b; });
  check("maximum", "at most ", [](double a, double b) { return a <= b; });
  check("exclusiveMinimum", "above ", [](double a, double b) { return a > b; });
  check("exclusiveMaximum", "below ", [](double a, double b) { return a < b; });

  const bool whole = schema.contains("type") && schema["type"] == "integer";
  // Settings become float32, and whole numbers must survive JavaScript.
  if (!(std::abs(number) <= (whole ? 0x1p53 : 3.4e38)))
    refuse_at(code::bad_recipe, {path_of(place)}, {number, " is too large."});
  if (!whole) return value;
  if (number != std::trunc(number)) refuse_type(value, schema, place);
  return static_cast<std::int64_t>(number);
}

Json resolve_within(const Json& value, const Json& schema, const std::string& place,
                    const Json& root);

Json resolve_list(const Json& value, const Json& schema, const std::string& place,
                  const Json& root) {
  if (schema.contains("minItems") && value.size() < schema["minItems"].get<std::size_t>()) {
    refuse_at(
        code::bad_recipe, {path_of(place)},
        {"has ", value.size(), " entries, but needs at least ", shown(schema["minItems"]), "."});
  }
  if (schema.contains("maxItems") && value.size() > schema["maxItems"].get<std::size_t>()) {
    refuse_at(
        code::bad_recipe, {path_of(place)},
        {"has ", value.size(), " entries, but takes at most ", shown(schema["maxItems"]), "."});
  }
  if (!schema.contains("items")) return value;
  Json list = Json::array();
  for (const Json& item : value) {
    list.push_back(
        resolve_within(item, schema["items"], join({place, "[", list.size(), "]"}), root));
  }
  return list;
}

Json resolve_object(const Json& value, const Json& schema, const std::string& place,
                    const Json& root) {
  const Json none = Json::object();
  const Json& properties = schema.contains("properties") ? schema["properties"] : none;
  const bool open =
      schema.contains("additionalProperties") && schema["additionalProperties"].is_object();

  // Unknown keys come first: a misspelt key explains a missing one.
  // An object finds a key by looking at each, and grows by copying every value. So both results
  // have their room from the start, and take their keys, which are distinct, without a search.
  Json::object_t others;
  if (open) others.reserve(value.size());
  for (auto entry = value.begin(); entry != value.end(); ++entry) {
    if (properties.contains(entry.key())) continue;
    const std::string at = inside(place, entry.key());
    if (!open) {
      std::vector<std::string> names;
      for (auto known = properties.begin(); known != properties.end(); ++known) {
        names.push_back(known.key());
      }
      refuse_at(code::bad_recipe, {path_of(at)}, {"there is no such setting."},
                {suggest(entry.key(), names)});
    }
    others.emplace_back(entry.key(),
                        resolve_within(*entry, schema["additionalProperties"], at, root));
  }
  if (properties.empty()) return others;

  if (schema.contains("required")) {
    for (const Json& name : schema["required"]) {
      const auto& key = name.get_ref<const std::string&>();
      if (!value.contains(key) && !properties[key].contains("default")) {
        refuse_at(code::bad_recipe, {inside(place, key)}, {"is missing."},
                  {"It takes ", expected(properties[key]), "."});
      }
    }
  }
  Json::object_t object;
  object.reserve(properties.size() + others.size());
  for (auto known = properties.begin(); known != properties.end(); ++known) {
    const std::string& key = known.key();
    if (value.contains(key)) {
      object.emplace_back(key, resolve_within(value[key], *known, inside(place, key), root));
    } else if (known->contains("default")) {
      object.emplace_back(key,
                          resolve_within((*known)["default"], *known, inside(place, key), root));
    }
  }
  for (auto& [key, other] : others) object.emplace_back(key, std::move(other));
  return object;
}

/// Picks among `oneOf` by the value's `type`, or by the default's when it has none.
Json resolve_choice(Json value, const Json& schema, const std::string& place, const Json& root) {
  Json types = {{"enum", Json::array()}};
  for (const Json& choice : schema["oneOf"]) {
    types["enum"].push_back(choice["properties"]["type"]["const"]);
  }
  if (!value.contains("type")) {
    if (!schema.contains("default")) {
      refuse_at(code::bad_recipe, {inside(place, "type")}, {"is missing."},
                {"It takes ", expected(types), "."});
    }
    value["type"] = schema["default"]["type"];
  }
  check_allowed(value["type"], types, inside(place, "type"));
  const auto choice = std::ranges::find_if(schema["oneOf"], [&](const Json& one) {
    return one["properties"]["type"]["const"] == value["type"];
  });
  return resolve_object(value, *choice, place, root);
}

/// Picks among `anyOf`: an object by the first key that it requires, and otherwise by type.
const Json& choice_for(const Json& value, const Json& schema) {
  const Json& choices = schema["anyOf"];
  for (const Json& choice : choices) {
    if (choice.contains("required") && value.contains(choice["required"][0].get<std::string>())) {
      return choice;
    }
  }
  return *std::ranges::find_if(choices, [&](const Json& one) { return has_type(value, one); });
}

/// The part of `root` that a `$ref` such as `#/properties/layers` names.
const Json& referred_to(const std::string& reference, const Json& root) {
  const Json* part = &root;
  for (std::size_t slash = 1; slash != std::string::npos;) {
    const std::size_t start = slash + 1;
    slash = reference.find('/', start);
    part = &part->at(reference.substr(start, slash - start));
  }
  return *part;
}

Json resolve_within(const Json& value, const Json& schema, const std::string& place,
                    const Json& root) {
  if (schema.contains("$ref")) {
    return resolve_within(value, referred_to(schema["$ref"], root), place, root);
  }
  if (!has_type(value, schema)) refuse_type(value, schema, place);
  if (schema.contains("anyOf"))
    return resolve_within(value, choice_for(value, schema), place, root);
  if (schema.contains("oneOf")) return resolve_choice(value, schema, place, root);
  check_allowed(value, schema, place);
  if (value.is_number()) return resolve_number(value, schema, place);
  if (value.is_array()) return resolve_list(value, schema, place, root);
  if (value.is_object() && schema.contains("type"))
    return resolve_object(value, schema, place, root);
  return value;
}

}  // namespace

Json resolve(const Json& value, const Json& schema, const std::string& place) {
  return resolve_within(value, schema, place, schema);
}

}  // namespace netling
