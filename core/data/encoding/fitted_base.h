#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/json.h"
#include "data/encoder.h"
#include "data/pictures/extractor.h"

namespace netling {

/// An encoder's pretrained base, with what was fitted to its features.
struct FittedBase {
  /// Null in a plan, which needs no weights and encodes nothing.
  FeatureExtractor::Shared extractor{};
  Shape picture{};
  /// What the frozen blocks give, and the blocks that a network then begins with.
  Inputs features{};
  /// `Signature.base` in bindings/types.
  Json description{};
  float least_radius = 0;  ///< As in PublishedBase.

  /// A network reads (feature − mean) × scale. With unfrozen blocks `mean` is empty.
  std::vector<float> mean{};
  float scale = 1;

  /// Centres the features on those of `rows`, and gives them a variance of 1 on average. One scale
  /// for all keeps the base's own sense of which pictures are alike.
  void standardize(std::span<const float> values, std::span<const Row> rows);
};

}  // namespace netling
