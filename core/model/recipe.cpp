#include "model/recipe.h"

#include <cmath>

#include "data/problem.h"
#include "model/base_settings.h"
#include "network/network.h"

namespace netling {
namespace {

std::optional<double> number_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_number()) return {};
  return found->get<double>();
}

Json number_or(std::optional<double> number, const char* word) {
  return number && std::isfinite(*number) ? as_json(number) : Json(word);
}

Json write_earlier_settings(const EarlierSettings& entry) {
  Json json;
  const auto add = [&](const char* key, std::optional<double> value) {
    if (value) json[key] = number_or(value, "all");
  };
  add("until", entry.until);
  add("learningRate", entry.values.learning_rate);
  add("batchSize", entry.values.batch_size);
  add("l1", entry.values.l1);
  add("l2", entry.values.l2);
  add("epochs", entry.values.epochs);
  return json;
}

}  // namespace

bool Recipe::has_output(std::string_view activation) const {
  if (!network.contains("layers") || !layers().back().contains("activation")) {
    return activation == "linear";
  }
  const Json& stated = layers().back()["activation"];
  return stated.is_string() && stated.get_ref<const std::string&>() == activation;
}

StatedRecipe::StatedRecipe(const Json& given)
    : checked(check_recipe(given)),
      recipe(read_recipe(checked)),
      stated{.layers = given.contains("layers"),
             .optimizer = given.contains("optimizer"),
             .schedule = given.contains("schedule"),
             .batch_size = given.contains("batchSize"),
             .l1 = given.contains("l1"),
             .l2 = given.contains("l2"),
             .clip_norm = given.contains("clipNorm"),
             .averaging = given.contains("averaging"),
             .members = given.contains("members"),
             .epochs = given.contains("epochs"),
             .early_stopping = given.contains("earlyStopping"),
             .temperature = given.contains("temperature")} {}

LiveValues read_live_values(const Json& checked) {
  LiveValues values{.learning_rate = number_at(checked, "learningRate"),
                    .l1 = number_at(checked, "l1"),
                    .l2 = number_at(checked, "l2"),
                    .epochs = number_at(checked, "epochs")};
  if (checked.contains("batchSize")) {
    values.batch_size = number_at(checked, "batchSize").value_or(all_rows);
  }
  return values;
}

Recipe read_recipe(const Json& checked) {
  static const Json network_settings = network_schema();
  Recipe recipe;
  for (const auto& [key, value] : checked.get_ref<const Json::object_t&>()) {
    if (data_schema().contains(key)) recipe.data[key] = value;
    if (network_settings.contains(key)) recipe.network[key] = value;
  }
  if (checked.contains("base")) recipe.base = read_base_settings(checked["base"]);
  recipe.optimizer = read_json<OptimizerSettings>(checked.at("optimizer"));
  recipe.schedule = read_json<ScheduleSettings>(checked.at("schedule"));
  recipe.batch_size = number_at(checked, "batchSize").value_or(all_rows);
  recipe.l1 = checked.at("l1");
  recipe.l2 = checked.at("l2");
  recipe.clip_norm = checked.at("clipNorm");
  recipe.averaging = number_at(checked, "averaging").value_or(0);
  recipe.shuffle = checked.at("shuffle");

  if (checked.contains("effort")) recipe.effort = read_json<Effort>(checked["effort"]);
  recipe.members = static_cast<int>(number_at(checked, "members").value_or(1));
  recipe.epochs = number_at(checked, "epochs").value_or(1);
  recipe.windows = number_at(checked, "windows");
  if (const auto stopping = checked.find("earlyStopping"); stopping != checked.end()) {
    if (*stopping == true) recipe.early_stopping = StoppingSettings();
    if (stopping->is_object()) recipe.early_stopping = read_json<StoppingSettings>(*stopping);
  }
  const Json& weights = checked.at("classWeights");
  recipe.class_weights.are_balanced = weights == "balanced";
  if (weights.is_object()) recipe.class_weights.by_label = read_json<Named<double>>(weights);
  recipe.threshold = number_at(checked, "threshold");
  if (checked["threshold"].is_object())
    recipe.label_thresholds = read_json<Named<double>>(checked["threshold"]);
  recipe.temperature = number_at(checked, "temperature");
  recipe.seed = checked.at("seed");
  if (!checked.contains("earlierSettings")) return recipe;
  for (const Json& entry : checked["earlierSettings"]) {
    recipe.earlier_settings.push_back({entry.at("until"), read_live_values(entry)});
  }
  return recipe;
}

Json write_recipe(const Recipe& recipe) {
  Json json = Json::object();
  // An object grows by copying every value, and `columns` may have thousands.
  json.get_ref<Json::object_t&>().reserve(64);
  for (auto entry = recipe.data.begin(); entry != recipe.data.end(); ++entry)
    json[entry.key()] = *entry;
  for (const auto& [key, value] : recipe.network.get_ref<const Json::object_t&>())
    json[key] = value;
  if (recipe.base) json["base"] = write_base_settings(*recipe.base);
  json["optimizer"] = as_json(recipe.optimizer);
  json["schedule"] = as_json(recipe.schedule);
  json["batchSize"] = number_or(recipe.batch_size, "all");
  json["l1"] = as_json(recipe.l1);
  json["l2"] = as_json(recipe.l2);
  json["clipNorm"] = as_json(recipe.clip_norm);
  if (recipe.averaging > 0) json["averaging"] = as_json(recipe.averaging);
  json["shuffle"] = recipe.shuffle;

  if (recipe.effort) json["effort"] = as_json(recipe.effort);
  if (recipe.members > 1) json["members"] = recipe.members;
  json["epochs"] = as_json(recipe.epochs);
  if (recipe.windows) json["windows"] = as_json(recipe.windows);
  json["earlyStopping"] = recipe.early_stopping ? as_json(recipe.early_stopping) : Json(false);
  const ClassWeights& weights = recipe.class_weights;
  json["classWeights"] = weights.by_label ? as_json(weights.by_label)
                                          : Json(weights.are_balanced ? "balanced" : "none");
  json["threshold"] = recipe.label_thresholds ? as_json(recipe.label_thresholds)
                                              : number_or(recipe.threshold, "auto");
  json["temperature"] = number_or(recipe.temperature, "auto");
  json["seed"] = recipe.seed;
  for (const EarlierSettings& entry : recipe.earlier_settings) {
    json["earlierSettings"].push_back(write_earlier_settings(entry));
  }
  return check_recipe(json);
}

}  // namespace netling
