#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "data/dataset.h"
#include "data/pictures/extractor.h"
#include "data/pictures/frame.h"

namespace netling {

/// The features of pictures that are in `frame`: [picture][extractor.output()].
std::vector<float> extract_features(const FeatureExtractor& extractor,
                                    std::span<const std::uint8_t> pictures, Frame frame);

/// The features of a data set's pictures. They stay with the data set, so each is computed once,
/// however many runs, folds and trials ask for it.
class FeatureTable {
 public:
  struct Kept;

  /// Takes up what `data` has kept. `frame` is that of the training pictures, through which any
  /// others pass on their way to the base. Refuses data that holds no pictures.
  FeatureTable(Dataset data, FeatureExtractor::Shared extractor, Frame frame);

  /// An extractor that was used on `data`, or null.
  static FeatureExtractor::Shared find_extractor(const Dataset& data, std::string_view key);

  /// Computes one batch, and gives the share of the pictures that is now done.
  double advance();
  /// Computes the rest. [row][extractor.output()].
  std::shared_ptr<const std::vector<float>> complete();

  // For computing some of them elsewhere, with extract_features().
  [[nodiscard]] std::vector<Row> missing() const;
  [[nodiscard]] Frame frame() const;
  [[nodiscard]] std::vector<std::uint8_t> pictures(std::span<const Row> rows) const;
  void keep(std::span<const Row> rows, std::span<const float> features);

 private:
  Dataset data_;
  std::shared_ptr<Kept> kept_;
};

/// A data set's tables.
struct KeptFeatures {
  std::vector<std::shared_ptr<FeatureTable::Kept>> tables;
};

}  // namespace netling
