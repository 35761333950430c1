#pragma once

#include "compute/matrix.h"

namespace netling {

/// Cross-entropy where each row has one right column, given by its number. Unlike the losses of
/// losses.h it runs along each row, which suits thousands of columns.
struct ChoiceLoss {
  int columns = 0;
  Strided sums;                    ///< [rows][columns]
  Strided gradient;                ///< [rows][columns]: receives weight × ∂loss/∂sums.
  const float* answers = nullptr;  ///< [rows]
  float* losses = nullptr;         ///< [rows]: receives −log softmax(sums)[answer].
  float weight = 0;

  /// Of the rows from `first` to below `end`.
  void find(int first, int end) const;
};

}  // namespace netling
