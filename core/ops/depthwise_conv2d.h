#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// A convolution with one filter for each channel, which reads only that channel.
Operation::Shared depthwise_conv2d(Layout input, Window kernel);

}  // namespace netling::ops
