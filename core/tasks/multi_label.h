#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/fields.h"
#include "tasks/task_type.h"

// Several labels at once: each target is a yes or a no, with a probability of its own.
namespace netling {

/// The steps `clamp` and `label_temperature`.
void clamp_labels(std::span<float> outputs);
void temper_labels(std::span<float> probabilities, float temperature);

/// A recipe's thresholds by label, in the order of `labels`, and 0.5 for one that it leaves out.
/// Refuses a label that is not there.
std::vector<float> label_thresholds(const Named<double>& stated,
                                    const std::vector<std::string>& labels);
/// Those of a decision, for a report or a recipe.
Named<double> named_thresholds(const Decision& decision, std::span<const std::string> labels);

}  // namespace netling
