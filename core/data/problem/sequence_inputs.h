#pragma once

#include <span>

#include "data/encoding/state.h"
#include "data/problem/state.h"

// The inputs of a network that reads sequences: one text column's characters, or an array's steps.
namespace netling {

/// Takes the place of choose_inputs().
void choose_sequence(Problem::State& state, const Json& recipe);

/// Sets the encoder's shape, and its one feature or its scale of steps.
void fit_sequence(const Problem::State& problem, std::span<const Row> train,
                  Encoder::State& encoder);

}  // namespace netling
