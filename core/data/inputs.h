#pragma once

#include <vector>

#include "data/examples.h"

namespace netling {

/// An input that is a column's scaled number, and not a flag, a category or a date's cycle.
struct NumberInput {
  int place = 0;  ///< Among the inputs.
};

/// What a network is told of its inputs. A bare shape says nothing more of them.
struct Inputs {
  Inputs(Shape shape = {}) : shape(shape) {}

  Shape shape;
  std::vector<NumberInput> numbers;  ///< In the order of their places.
};

}  // namespace netling
