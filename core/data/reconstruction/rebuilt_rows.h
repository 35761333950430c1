#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/encoder.h"
#include "data/encoding/features.h"

// How the encoder serves the reconstruction task, and the way back from inputs to columns.
namespace netling {

/// Whether every input is a plain number, that a network's outputs can stand for.
bool can_rebuild(const Encoder::State& state);
/// Whether the inputs are pixels from 0 to 1.
bool reads_pixels(const Encoder& encoder);

std::vector<WildInput> wild_inputs(std::span<const Feature> features,
                                   std::span<const FeatureValues> values);
/// Gives every row its own inputs as its answer.
void answer_with_inputs(std::size_t rows, Encoded& encoded);

/// What a row's reconstruction is compared with: its inputs, with wild numbers as they are. The
/// oddest rows would otherwise look ordinary.
void write_actual_inputs(const Encoded& encoded, const Examples& examples, Row row,
                         std::span<float> to);

/// Appends what one row of `inputs` stands for. Pixels and arrays stay as they are. A table has a
/// number for each column: its value, or the index of its likeliest category, and −1 for none.
void append_cells(const Encoder& encoder, std::span<const float> inputs,
                  std::vector<double>& cells);

/// The column of a table whose inputs are furthest from their reconstruction.
int oddest_column(const Encoder& encoder, std::span<const float> inputs,
                  std::span<const float> outputs);

}  // namespace netling
