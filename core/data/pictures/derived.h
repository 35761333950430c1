#pragma once

#include <mutex>
#include <optional>

#include "data/dataset.h"
#include "data/pictures/bursts.h"

namespace netling {

/// What takes a pass over all of a data set's pictures, kept for the plans, runs and folds to come.
struct DerivedPictures {
  std::mutex mutex;
  std::optional<Dataset> scaled;  ///< In the frame that was last asked for.
  std::optional<Bursts> bursts;
};

/// Whether it holds grey or colour images as bytes, which is what can be scaled.
bool has_pictures(const Dataset& data);

/// Those pictures in another frame, without their answers. In their own, nothing is copied.
Dataset scaled_pictures(const Dataset& data, Frame frame);

}  // namespace netling
