#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/fields.h"
#include "metrics/calibration_curve.h"
#include "metrics/curve.h"

namespace netling {

struct ColumnOverview {
  std::string name;
  /// As it was read, before the recipe had its say.
  std::string type;
  double missing = 0;
  double distinct = 0;
  NETLING_FIELDS(name, type, missing, distinct)
};

/// One point of the training curves.
struct LossPoint {
  double epoch = 0;
  Measure loss;
  Measure validation_loss;
  NETLING_FIELDS(epoch, loss, validation_loss)
};

/// How many rows lie in each square of a grid, which runs from `min` to `max` on both sides.
struct FitGrid {
  std::string target;
  double min = 0;
  double max = 0;
  /// `[actual][predicted]`.
  std::vector<std::vector<double>> counts;
  NETLING_FIELDS(target, min, max, counts)
};

/// One of the worst answers, by the place of its row in the data.
struct Mistake {
  double row = 0;
  /// A class's index, or each target's value.
  std::vector<double> predicted;
  /// Of that class.
  Measure probability;
  NETLING_FIELDS(row, predicted, probability)
};

/// What a written report shows beside the scores. It holds no cell of the data.
struct Overview {
  /// Those of the data, and of a separate test set.
  std::optional<std::string> name;
  double rows = 0;
  std::optional<std::string> test_name;
  Measure test_rows;
  std::vector<ColumnOverview> columns;
  std::vector<LossPoint> history;
  /// The rest is of the part that the report judges by.
  std::optional<Curves> curves;
  std::optional<Calibration> calibration;
  std::vector<FitGrid> fits;
  std::vector<Mistake> mistakes;
  NETLING_FIELDS(name, rows, test_name, test_rows, columns, history, curves, calibration, fits,
                 mistakes)
};

}  // namespace netling
