#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "model/recipe.h"

// A recipe holds the last value of each live setting. Its `earlierSettings` list what they were
// before: `{"until": 12.5, "learningRate": 0.03}` is a rate that held until epoch 12.5.
namespace netling {

using LiveSetting = std::optional<double> LiveValues::*;
inline constexpr std::array<LiveSetting, 5> live_settings{&LiveValues::learning_rate,
                                                          &LiveValues::batch_size, &LiveValues::l1,
                                                          &LiveValues::l2, &LiveValues::epochs};

[[nodiscard]] bool is_empty(const LiveValues& values);

/// The recipe with these as its last values.
Recipe with_values(Recipe recipe, const LiveValues& values);

/// The recipe with the settings that hold after the first `passed` of its entries.
Recipe recipe_after(Recipe recipe, std::size_t passed);

/// Makes the last value of one setting hold from the start.
void forget_earlier_values(Recipe& recipe, LiveSetting setting);

/// The number of examples at which an entry ends, in epochs of `rows`. Past the last, never.
std::int64_t end_of_entry(const Recipe& recipe, std::size_t entry, std::size_t rows);
std::size_t entries_ended_by(const Recipe& recipe, std::int64_t examples, std::size_t rows);

/// How far a run has come.
struct Moment {
  double epoch = 0;
  std::int64_t examples = 0;
  std::size_t rows = 0;  ///< In an epoch.
};

/// The recipe that leads to the same weights until `now`, and has `values` from then on.
Recipe with_change(const Recipe& recipe, const LiveValues& values, const Moment& now);

}  // namespace netling
