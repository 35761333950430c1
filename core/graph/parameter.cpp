#include "graph/parameter.h"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace netling {

bool all_finite(std::span<const float> numbers) {
  // Without an early way out, this loop runs on whole vectors.
  int faults = 0;
  for (const float number : numbers) faults |= std::isfinite(number) ? 0 : 1;
  return faults == 0;
}

Parameter::Parameter(std::string name, std::vector<int> shape, Kind kind, Initial initial)
    : name(std::move(name)), shape(std::move(shape)), kind(kind), initial(std::move(initial)) {
  panels = {std::reduce(this->shape.begin() + 1, this->shape.end(), 1, std::multiplies()),
            this->shape.front()};
}

void Parameter::initialise(float* block, Random& random) const {
  if (!initial.given.empty()) return write(initial.given.data(), block);
  for (int row = 0; row < panels.depth; ++row) {
    for (int unit = 0; unit < panels.columns; ++unit) {
      block[at(unit, row)] = initial.deviation > 0 ? initial.deviation * random.normal()
                                                   : random.uniform(initial.low, initial.high);
    }
  }
}

std::vector<float> Parameter::read(const float* block) const {
  std::vector<float> values(count());
  float* next = values.data();
  for (int unit = 0; unit < panels.columns; ++unit) {
    const float* const first = block + at(unit);
    for (int row = 0, step = panels.step(unit); row < panels.depth; ++row)
      *next++ = first[row * step];
  }
  return values;
}

void Parameter::write(const float* values, float* block) const {
  for (int unit = 0; unit < panels.columns; ++unit) {
    float* const first = block + at(unit);
    for (int row = 0, step = panels.step(unit); row < panels.depth; ++row)
      first[row * step] = *values++;
  }
}

}  // namespace netling
