#include "training/earlier_settings.h"

#include <string>
#include <utility>

#include "common/error.h"
#include "common/limits.h"

namespace netling {

Json earlier_settings_schema(const Json& properties) {
  Json schema = Json::parse(R"({"type": "array", "advanced": true,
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

const Json& earlier_settings(const Json& recipe) {
  static const Json none = Json::array();
  return recipe.contains("earlierSettings") ? recipe["earlierSettings"] : none;
}

void check_earlier_settings(const Json& recipe) {
  const Json& entries = earlier_settings(recipe);
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i]["until"].get<double>() >= entries[i - 1]["until"].get<double>()) continue;
    refuse(code::bad_recipe, {"earlierSettings[", i, "].until: is less than the one before it. ",
                              "List the earliest first."});
  }
}

void put_earlier_settings(Json& recipe, Json entries) {
  recipe.erase("earlierSettings");
  for (Json& entry : entries) {
    if (entry.size() > 1) recipe["earlierSettings"].push_back(std::move(entry));
  }
}

void forget_earlier_values(Json& recipe, std::string_view setting) {
  Json entries = earlier_settings(recipe);
  for (Json& entry : entries) entry.erase(std::string(setting));
  put_earlier_settings(recipe, std::move(entries));
}

Json& live_setting(Json& recipe, std::string_view name) {
  return (name == "learningRate" ? recipe["optimizer"] : recipe)[std::string(name)];
}

Json recipe_after(Json recipe, std::size_t passed) {
  if (!recipe.contains("earlierSettings")) return recipe;
  const Json entries = std::move(recipe["earlierSettings"]);
  recipe.erase("earlierSettings");
  // From the last back, so that the value which ends soonest stays.
  for (std::size_t left = entries.size(); left > passed; --left) {
    const Json& entry = entries[left - 1];
    for (auto setting = entry.begin(); setting != entry.end(); ++setting) {
      if (setting.key() != "until") live_setting(recipe, setting.key()) = *setting;
    }
  }
  return recipe;
}

}  // namespace netling
