#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "data/dataset.h"
#include "data/encoder.h"
#include "data/problem.h"
#include "model/model.h"

namespace netling {

enum class Part : std::uint8_t { train, validation, test };

/// By Part.
inline constexpr std::array part_names{"train", "validation", "test"};

/// The part of that name. Other names are refused.
Part part_named(std::string_view name);

struct RunOptions {
  Context context{};
  std::optional<Dataset> test{};  ///< A separate test set.
  /// Trains one fold in place of the recipe's split. Its held-out rows are the test part.
  std::optional<Fold> fold{};
  /// Someone is looking at the curves, so scores are measured more often. No weight depends on it.
  bool watched = false;
  /// A checkpoint's encoder, whose weights need the inputs that they were trained on.
  std::optional<Encoder> encoder{};
};

/// What a recipe means for one data set. Making it refuses a recipe that cannot work. It trains
/// nothing, beyond a short audition() when the choice of network is left open.
struct Setup {
  Setup(const Dataset& data, const Json& stated, const RunOptions& options);

  Problem problem;
  Split split;
  Encoder encoder;
  int rare_class;  ///< Of two classes, the one with under a tenth of the rows. Otherwise -1.
  Json recipe;     ///< Resolved: every default is written out.
  std::vector<LayerPlan> layers;
  std::optional<Encoded> separate_test;

  /// What reading and preparing the data dropped, changed or noticed.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// The number of rows in each part: `{train, validation, test}`.
  [[nodiscard]] Json rows() const;
  [[nodiscard]] const std::vector<Row>& rows(Part part) const;
  /// As Problem::cases().
  [[nodiscard]] double cases(Part part) const;
};

/// Refuses a `threshold` or `classWeights` about classes that the target does not have.
void check_class_settings(const Json& recipe, const std::vector<std::string>& labels);

/// Checks that a resolved recipe's layers take what `encoder` gives and answer what it asks.
std::vector<LayerPlan> plan_layers(const Json& recipe, const Encoder& encoder,
                                   const Registry& registry);

/// `[{shape, parameters}]`, as in `Plan` and `Signature`.
Json describe_layers(const std::vector<LayerPlan>& layers);

/// What a recipe would do, without training: `Plan` in bindings/types.
Json plan(const Dataset& data, const Json& recipe, const RunOptions& options = {});

}  // namespace netling
