#pragma once

#include <span>
#include <vector>

#include "data/dataset.h"
#include "data/wording.h"

namespace netling {

/// How the numbers of images and wide arrays become a network's inputs. Pixels are written from 0
/// to 255 or from 0 to 1, so a row whose own numbers prove the other way is converted first.
/// docs/model-file.md states the rule, which both exports follow.
struct ArrayScale {
  double divisor = 1;  ///< Of numbers that are written as in the training data.
  double white = 0;    ///< A white pixel there, 255 or 1. It is 0 when they are no pixels.
};

/// True when those rows have numbers from 0 to 255 only, and commonly use much of that range.
bool fills_byte_range(const Examples& inputs, std::span<const Row> rows);

ArrayScale fit_array_scale(const Dataset& data, std::span<const Row> train, Notes& notes);

/// What each row's numbers are multiplied by, for a network that reads `shape`.
std::vector<float> row_factors(ArrayScale scale, Shape shape, const Dataset& data, Notes& notes);

/// The same for the first of `inputs`, as a row of a file.
float row_factor(ArrayScale scale, const Examples& inputs);

}  // namespace netling
