#pragma once

#include <vector>

#include "training/setup.h"

namespace netling {

/// The rows of a run, split and encoded. Nothing here changes from its start to its end.
struct TrainingData {
  TrainingData(Dataset source, const StatedRecipe& given, RunOptions run_options);

  /// Refuses a part without rows.
  [[nodiscard]] const std::vector<Row>& rows_of(Part part) const;
  /// What those rows are rows of: the data, or a separate test set.
  [[nodiscard]] const Encoded& encoded_of(Part part) const {
    return part == Part::test && setup.separate_test ? *setup.separate_test : encoded;
  }
  [[nodiscard]] const Dataset& source_of(Part part) const {
    return part == Part::test && setup.separate_test && options.test ? *options.test : source;
  }

  Dataset source;
  RunOptions options;
  Setup setup;
  Encoded encoded;
  Examples examples;
  std::vector<double> class_rows;                  ///< How many training rows each class has.
  std::vector<float> class_weights;                ///< One for each class, or none.
  std::vector<double> input_means;                 ///< For reconstruction: of the training rows.
  std::shared_ptr<const Familiarity> familiarity;  ///< Of pictures, for a model that is to be kept.
};

}  // namespace netling
