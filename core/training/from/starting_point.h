#pragma once

#include <memory>
#include <vector>

#include "model/intervals.h"
#include "model/model.h"
#include "training/defaults.h"
#include "training/from/lineage.h"

namespace netling {

/// All that a run takes from an earlier model.
struct StartingPoint {
  Json recipe;  ///< Without the shares of a split that were 0 only for that run.
  Encoder encoder;
  std::vector<Tensor> tensors;
  Lineage lineage;
  std::shared_ptr<const Familiarity> familiarity;
  std::shared_ptr<const Intervals> intervals;
  /// Its `threshold` and `temperature` as they were chosen, in the form of a recipe's.
  Json decided = Json::object();
};

/// For RunOptions::from. It takes a copy, so the model may change or go.
std::shared_ptr<const StartingPoint> starting_point(const Model& model);

/// The pictures of the earlier model stay familiar. `own` is fitted to the run's, which are `share`
/// of all.
std::shared_ptr<const Familiarity> familiarity_after(const StartingPoint& from,
                                                     std::shared_ptr<const Familiarity> own,
                                                     double share);

void take_weights(Model& model, const StartingPoint& from);

/// Refuses one that is damaged.
Lineage read_lineage(const Json& json);

/// The earlier recipe with `stated` laid over it, for data of so many rows. How fast and how long
/// to train is left open. Refuses a change to what the model reads, answers or is made of.
Json inherit_recipe(const StartingPoint& from, const Json& stated, std::size_t rows);

/// Fills in what that left open. `share` is that of the run's rows among all that the model will
/// have learnt from, and `validation` the number of its validation rows.
Recipe gentle_recipe(const StartingPoint& from, const StatedRecipe& given, const Workload& workload,
                     double share, std::size_t validation);

}  // namespace netling
