#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/encoder.h"

namespace netling {

/// Numbers that follow the predictions, one for each row.
struct AddedColumn {
  std::string name;
  std::vector<double> values;
  bool is_flag = false;  ///< Written as true or false.
  /// If set, a value is an index into these, and a negative one an empty cell.
  std::vector<std::string> texts{};
};

/// The rows of `data` as they were written, plus `prediction` and each class's probability, as
/// CSV. Text that a spreadsheet would run as a formula stays text.
///
/// For classification, `values` is [row][label] probabilities and `classes` each row's predicted
/// class. For regression, `values` is [row][target] in the targets' own units, with no `classes`.
/// For multiLabel, a row of `values` has each target's 0 or 1, and then each one's probability.
std::string predictions_csv(const Dataset& data, const Encoder& encoder,
                            std::span<const double> values, std::span<const std::int32_t> classes,
                            std::span<const AddedColumn> added = {});

}  // namespace netling
