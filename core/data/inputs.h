#pragma once

#include <vector>

#include "data/examples.h"

namespace netling {

/// An input that is a column's scaled number, and not a flag, a category or a date's cycle.
struct NumberInput {
  int place = 0;  ///< Among the inputs.
};

/// How a network turns a bag of indices into numbers.
struct BagEmbedding {
  int width = 0;
  double dropout = 0;  ///< The share of its indices that each training step leaves out.
};

/// An input that is a bag of indices.
struct BagInput {
  int column = 0;   ///< Among those that the encoder reads.
  int choices = 0;  ///< Its indices run from 0 to below this.
  BagEmbedding embedding{};
  double length = 1;  ///< How many indices a training row has, on average.
};

/// What a network is told of its inputs. A bare shape says nothing more of them.
struct Inputs {
  Inputs(Shape shape = {}) : shape(shape) {}

  Shape shape;
  std::vector<NumberInput> numbers;  ///< In the order of their places.
  std::vector<BagInput> bags;
};

}  // namespace netling
