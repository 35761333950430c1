#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/fields.h"
#include "model/model.h"

namespace netling {

/// One class's probability, or one target's value, at each point along a column.
struct DependenceCurve {
  std::string name;
  /// The mean over rows like the training rows. Eight in ten of them lie from `low` to `high`.
  std::vector<double> mean;
  std::vector<double> low;
  std::vector<double> high;
  NETLING_FIELDS(name, mean, low, high)
};

/// Partial dependence: the answer as one column changes, and the others stay as they are.
struct Dependence {
  /// The points along a number, or a date in days since 1970.
  std::optional<std::vector<double>> values;
  /// Those of a category: all, or its commonest.
  std::optional<std::vector<std::string>> categories;
  /// One for each class, label or target.
  std::vector<DependenceCurve> answers;
  NETLING_FIELDS(values, categories, answers)
};

/// Over the model's background. Refuses a text, and a column that the model does not read.
Dependence dependence(Model& model, std::string_view name);

}  // namespace netling
