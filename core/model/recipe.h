#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/fields.h"
#include "model/recipe_schema.h"

// A recipe as the core works with it. recipe_schema.h says what each setting means.
namespace netling {

/// A setting that the type does not have is absent.
struct OptimizerSettings {
  std::string type = "adam";
  double learning_rate = 0;
  std::optional<double> momentum{};
  std::optional<double> weight_decay{};
  std::optional<double> beta1{};
  std::optional<double> beta2{};
  std::optional<double> smoothing{};
  std::optional<double> epsilon{};
  std::optional<double> embedding_factor{};
  std::optional<double> output_factor{};
  std::optional<double> vector_factor{};
  NETLING_FIELDS(type, learning_rate, momentum, weight_decay, beta1, beta2, smoothing, epsilon,
                 embedding_factor, output_factor, vector_factor)

  [[nodiscard]] bool mutates() const { return type == "mutation"; }
};

enum class ScheduleType : std::uint8_t { constant, step, cosine, linear };
constexpr const char* names_of(ScheduleType /*type*/) { return "constant, step, cosine, linear"; }

struct ScheduleSettings {
  ScheduleType type = ScheduleType::constant;
  std::optional<double> every{};
  std::optional<double> factor{};
  std::optional<double> floor{};
  double warmup = 0;
  std::optional<double> hold{};
  NETLING_FIELDS(type, every, factor, floor, warmup, hold)

  /// Whether the rates follow from the number of epochs.
  [[nodiscard]] bool spans_epochs() const { return floor.has_value(); }
};

struct StoppingSettings {
  std::int64_t patience = 20;
  double min_delta = 0;
  NETLING_FIELDS(patience, min_delta)
};

struct ClassWeights {
  bool are_balanced = false;
  std::optional<Named<double>> by_label{};

  [[nodiscard]] bool are_used() const { return are_balanced || by_label; }
};

enum class Effort : std::uint8_t { quick, standard, best };
constexpr const char* names_of(Effort /*effort*/) { return "quick, standard, best"; }

/// The batch size `"all"`.
inline constexpr double all_rows = std::numeric_limits<double>::infinity();

/// Values for some of the settings that can change during a run.
struct LiveValues {
  std::optional<double> learning_rate{};
  std::optional<double> batch_size{};
  std::optional<double> l1{};
  std::optional<double> l2{};
  std::optional<double> epochs{};
};

/// Values that held until an epoch. A recipe itself has the last value of each setting.
struct EarlierSettings {
  double until = 0;
  LiveValues values{};
};

struct BaseSettings;

struct Recipe {
  /// What core/data reads: `target`, `columns`, `split` and the like.
  Json data = Json::object();
  /// `layers`, `loss` and the like. Each type of layer has settings of its own, which it reads.
  Json network = Json::object();

  std::shared_ptr<const BaseSettings> base{};  ///< Null without one.

  OptimizerSettings optimizer{};
  ScheduleSettings schedule{};
  double batch_size = 0;
  double l1 = 0;
  double l2 = 0;
  double clip_norm = 0;
  double averaging = 0;
  bool shuffle = true;

  std::optional<Effort> effort{};
  int members = 1;
  double epochs = 1;
  std::optional<double> windows{};  ///< Of a text, in an epoch. Without it, all.
  std::optional<StoppingSettings> early_stopping{};
  ClassWeights class_weights{};
  std::optional<double> threshold{};  ///< These two are absent for `"auto"`.
  std::optional<double> temperature = 1;
  std::optional<Named<double>> label_thresholds{};  ///< A `threshold` that is given by label.
  std::int64_t seed = 1;
  std::vector<EarlierSettings> earlier_settings{};

  [[nodiscard]] const Json& layers() const { return network.at("layers"); }
  /// Whether the last layer has this activation alone. Layers still to be chosen count as `linear`.
  [[nodiscard]] bool has_output(std::string_view activation) const;
};

/// Which of the settings that Netling can choose a recipe has stated.
struct StatedSettings {
  bool layers, optimizer, schedule, batch_size, l1, l2, clip_norm, averaging, members, epochs,
      early_stopping, temperature;
};

/// A recipe as it was given. What it has not stated has the schema's default, or none.
struct StatedRecipe {
  /// Checks it.
  explicit StatedRecipe(const Json& given);

  Json checked;
  Recipe recipe;
  StatedSettings stated;
};

/// From what check_recipe() gave.
Recipe read_recipe(const Json& checked);
/// From an object whose keys are `learningRate`, `batchSize`, `l1`, `l2` and `epochs`.
LiveValues read_live_values(const Json& checked);
/// Checked, with every default written out.
Json write_recipe(const Recipe& recipe);

}  // namespace netling
