#include "model/recipe_schema.h"

#include "common/error.h"
#include "common/limits.h"
#include "common/schema.h"
#include "data/problem.h"
#include "network/network.h"

namespace netling {
namespace {

constexpr const char* run_schema = R"({
"base": {"description": "A pretrained network under the layers, for pictures: small, large, none, or the address or path of its weights.",
  "anyOf": [{"type": "string"}, {"type": "object", "properties": {
    "name": {"type": "string", "description": "Small, large, or the network's real name."},
    "sha256": {"type": "string", "description": "The checksum of its weights."},
    "file": {"type": "string", "description": "The address or path of its weights."},
    "unfreeze": {"type": "integer", "minimum": 0, "maximum": 100, "default": 0,
      "description": "How many of its last blocks learn too."}}}]},
"effort": {"enum": ["quick", "standard", "best"],
  "description": "How much time to spend on a table. It steers only what the recipe leaves to Netling."},
"members": {"type": "integer", "minimum": 1, "advanced": true,
  "description": "Networks that train side by side, each stopped on rows of its own. Their answers are averaged."},
"epochs": {"type": "integer", "minimum": 1, "maximum": 1e9,
  "description": "Passes over the training rows. A stated number runs in full unless early stopping is on."},
"windows": {"type": "integer", "minimum": 1, "maximum": 1e9, "advanced": true,
  "description": "An epoch takes only this many of a text's windows or items, and others each time."},
"earlyStopping": {
  "description": "Stops when the validation loss no longer falls, and keeps the best weights. Off when epochs is stated, unless asked for.",
  "anyOf": [{"type": "boolean"}, {"type": "object", "properties": {
    "patience": {"type": "integer", "minimum": 1, "default": 20,
      "description": "Epochs to wait for a better validation loss."},
    "minDelta": {"type": "number", "minimum": 0, "default": 0, "advanced": true,
      "description": "A smaller fall than this does not renew the patience."}}}]},
"classWeights": {"default": "none", "advanced": true,
  "description": "How much each class counts in the loss: all alike, in inverse proportion to its rows (balanced), or by label.",
  "anyOf": [{"enum": ["none", "balanced"]},
    {"type": "object", "additionalProperties": {"type": "number", "exclusiveMinimum": 0}}]},
"threshold": {"default": "auto", "advanced": true,
  "description": "The probability from which the positive class, or each of several labels, is answered. Auto is 0.5, or the best F1 on the validation rows when a class is under 10%.",
  "anyOf": [{"const": "auto"}, {"type": "number", "minimum": 0, "maximum": 1},
    {"type": "object", "additionalProperties": {"type": "number", "minimum": 0, "maximum": 1}}]},
"temperature": {"default": 1, "advanced": true,
  "description": "Above 1 it makes the probabilities less sure, and below 1 surer. Auto takes what suits the validation rows.",
  "anyOf": [{"const": "auto"}, {"type": "number", "minimum": 0.01}]},
"seed": {"type": "integer", "minimum": 0, "default": 1,
  "description": "Decides the initial weights, shuffling, dropout and mutation, and the split unless that has a seed of its own."}
})";

/// From the schemas of the recipe's other settings.
Json earlier_settings_schema(const Json& properties) {
  Json schema = parse_shallow_json(R"({"type": "array", "advanced": true,
    "description": "What settings were before they changed during the run, earliest first.",
    "items": {"type": "object", "required": ["until"], "properties": {
      "until": {"type": "number", "minimum": 0, "maximum": 1e9,
        "description": "The epoch at which these values ended."}}}})");
  schema["maxItems"] = limits::setting_changes;
  Json& settings = schema["items"]["properties"];
  settings["learningRate"] = properties["optimizer"]["oneOf"][0]["properties"]["learningRate"];
  for (const char* name : {"batchSize", "l1", "l2", "epochs"}) settings[name] = properties[name];
  for (Json& setting : settings) setting.erase("default");
  return schema;
}

void check_order(const Json& entries) {
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i]["until"].get<double>() >= entries[i - 1]["until"].get<double>()) continue;
    refuse_at(code::bad_recipe, {"earlierSettings[", i, "].until"},
              {"is less than the one before it."}, {"List the earliest first."});
  }
}

Json build_recipe_schema() {
  Json schema =
      parse_shallow_json(R"({"type": "object", "properties": {"version": {"type": "integer",
    "minimum": 1, "advanced": true, "description": "The version of the recipe format."}}})");
  Json& properties = schema["properties"];
  properties["version"]["default"] = recipe_version;
  for (const Json& part :
       {data_schema(), network_schema(), trainer_schema(), parse_shallow_json(run_schema)}) {
    for (auto entry = part.begin(); entry != part.end(); ++entry) properties[entry.key()] = *entry;
  }
  properties["members"]["maximum"] = limits::members;
  properties["earlierSettings"] = earlier_settings_schema(properties);
  return schema;
}

}  // namespace

const Json& recipe_schema() {
  static const Json schema = build_recipe_schema();
  return schema;
}

Json parse_recipe(std::string_view text) {
  if (std::ssize(text) > limits::recipe_bytes) {
    refuse(code::over_limit,
           {"The recipe is larger than the limit of ", limits::recipe_bytes >> 20, " MB."});
  }
  return parse_json(text, code::bad_recipe, "The recipe");
}

Json check_recipe(const Json& recipe) {
  // `{}` in C++ is null. A newer recipe is named as such before its new keys are called unknown.
  if (recipe.is_null()) return check_recipe(Json::object());
  if (recipe.contains("version") && recipe["version"].is_number() &&
      recipe["version"].get<double>() > recipe_version) {
    refuse_at(code::newer_version, {"version"},
              {"this recipe is of version ", recipe["version"].get<double>(),
               ", and this Netling reads up to version ", recipe_version, "."},
              {"Update Netling."});
  }
  Json checked = resolve(recipe, recipe_schema(), "");
  if (checked.contains("earlierSettings")) check_order(checked["earlierSettings"]);
  return checked;
}

Json check_stored_recipe(const Json& recipe) {
  Json checked = check_recipe(recipe);
  for (const char* key : {"layers", "loss", "optimizer", "batchSize", "epochs", "earlyStopping"}) {
    if (!checked.contains(key)) refuse_at(code::bad_recipe, {key}, {"is missing."});
  }
  return checked;
}

}  // namespace netling
