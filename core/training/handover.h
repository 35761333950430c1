#pragma once

#include "metrics/report.h"
#include "model/extras.h"
#include "training/from/lineage.h"
#include "training/training.h"

// What a model gets from its training beside its weights. Each is made when it is first needed.
namespace netling {

/// The model in training, with that one of its extras if it can have it.
Model& with_background(Training& training);
/// With its background too.
Model& with_typical(Training& training);
Model& with_intervals(Training& training);

/// All that a model keeps of its training.
struct Handover {
  /// Of the weights as they are now.
  explicit Handover(Training& training);

  /// After a refit: keeps the scores and charts of the rows that were held out before it. The
  /// background and intervals are the new model's, unless it held no rows out.
  void take_up_refit(Training& training);
  void give_to(Model& model) const;

  Report report;
  Lineage lineage;
  Extras extras;
};

}  // namespace netling
