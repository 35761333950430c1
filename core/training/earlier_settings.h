#pragma once

#include <cstddef>
#include <string_view>

#include "common/json.h"

/// A recipe holds the last value of each live setting. Its `earlierSettings` list what they were
/// before: `{"until": 12.5, "learningRate": 0.03}` is a rate that held until epoch 12.5.
namespace netling {

/// The schema of `earlierSettings`, from those of the recipe's other settings.
Json earlier_settings_schema(const Json& properties);

/// The entries of a checked recipe, of which there may be none.
const Json& earlier_settings(const Json& recipe);

/// Refuses entries that are out of order.
void check_earlier_settings(const Json& recipe);

/// Puts `entries` in a recipe, apart from those that hold no setting.
void put_earlier_settings(Json& recipe, Json entries);

/// Makes the last value of one setting hold from the start.
void forget_earlier_values(Json& recipe, std::string_view setting);

/// A live setting in its place in a resolved recipe.
Json& live_setting(Json& recipe, std::string_view name);

/// A resolved recipe with the settings that hold after the first `passed` of its entries.
Json recipe_after(Json recipe, std::size_t passed);

}  // namespace netling
