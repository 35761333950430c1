#pragma once

#include "network/builder.h"

namespace netling {

/// Makes max pooling a part of the convolution that the stages so far end with, if they do and it
/// can be. Returns whether it did.
///
/// The sums are then pooled while they are in the cache, and never stored. Their activation follows
/// the pooling, which gives the same numbers for a function that never falls. Only each window's
/// largest sum has a gradient, so the backward pass works from lists of those.
bool pool_in_convolution(Builder& builder, Layout pooled, int size, int stride);

}  // namespace netling
