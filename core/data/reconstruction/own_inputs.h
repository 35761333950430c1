#pragma once

#include <span>
#include <vector>

#include "data/examples.h"

// A row's inputs as the answers that reconstruction aims at.
namespace netling {

/// Writes the inputs of one row as the network reads them, `step` floats apart.
void write_inputs(const Examples& examples, Row row, float* to, int step = 1);

/// Of the inputs of some rows.
struct InputSummary {
  std::vector<double> means;  ///< For each input.
  float least = 0;
  float most = 0;
};

InputSummary summarise_inputs(const Examples& examples, std::span<const Row> rows);

}  // namespace netling
