#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/dataset.h"
#include "data/encoder.h"
#include "data/wording.h"

// Arrays as sequences: each row is [steps][features], and may end before its last step.
namespace netling {

/// A feature enters a network as (number − center) / scale, at every step.
struct StepScale {
  std::vector<double> centers;
  std::vector<double> scales;
  double mean_length = 1;  ///< Of the training rows.
};

/// Finds how many steps each row of `values` has, and sets the rest to 0. A row ends at its length,
/// if `lengths` are given, and otherwise where only NaN is left of it. Gives no lengths if every
/// row is whole. Refuses any other number that is not finite.
std::vector<std::int32_t> take_padding(std::span<float> values, Shape sequence,
                                       std::span<const std::int32_t> lengths = {});

/// For a network that does not read sequences, given rows of different lengths.
[[noreturn]] void refuse_different_lengths();

/// Whether the rows can be read as sequences of numbers.
bool has_steps(const Dataset& data);
/// Of data that has_steps(). A list of numbers has one feature, and a grey image a step a line.
Shape shape_of_steps(const Dataset& data);

StepScale fit_step_scale(const Dataset& data, std::span<const Row> train, Notes& notes);

/// Sets the sequences of `encoded`, whose shape is the model's. Refuses rows that do not fit that.
void encode_steps(const StepScale& scale, const Dataset& data, Encoded& encoded);

}  // namespace netling
