#include "data/encoding/fitted_base.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/encoding/state.h"
#include "data/pictures/feature_table.h"
#include "data/store.h"

namespace netling {

void FittedBase::standardize(std::span<const float> values, std::span<const Row> rows) {
  const auto size = static_cast<std::size_t>(features.shape.size());
  const auto count = static_cast<double>(rows.size());
  std::vector<double> sums(size);
  double squares = 0;
  for (const Row row : rows) {
    for (std::size_t at = 0; at < size; ++at) {
      const double value = values[row * size + at];
      sums[at] += value;
      squares += value * value;
    }
  }
  double spread = squares;
  mean.resize(size);
  for (std::size_t at = 0; at < size; ++at) {
    mean[at] = static_cast<float>(sums[at] / count);
    spread -= sums[at] * sums[at] / count;
  }
  // Copies of one picture differ by rounding alone, which must not be magnified.
  spread = std::max(spread, 1e-4 * squares);
  scale =
      spread > 0 ? static_cast<float>(std::sqrt(count * static_cast<double>(size) / spread)) : 1;
}

Encoder Encoder::with_base(FittedBase base) const {
  const auto state = std::make_shared<State>(*state_);
  state->shape = base.picture;
  state->array = {255, 255};
  state->base = std::make_shared<const FittedBase>(std::move(base));
  return Encoder(state);
}

FeatureTable Encoder::features_of(const Dataset& data) const {
  const Frame frame = state_->picture.value_or(Frame{shape()});
  const bool is_table = data.kind() == Dataset::Kind::table;
  return {is_table ? table_as_array(data.table(), frame.shape) : data, base()->extractor, frame};
}

void Encoder::encode_with_base(const Dataset& data, Encoded& encoded) const {
  const FittedBase& fitted = *base();
  encoded.shape = fitted.features.shape;
  if (!fitted.extractor) return;
  encoded.features = features_of(data).complete();
  if (fitted.mean.empty()) return;
  encoded.values = *encoded.features;
  for (std::size_t first = 0; first < encoded.values.size(); first += fitted.mean.size()) {
    for (std::size_t at = 0; at < fitted.mean.size(); ++at) {
      float& value = encoded.values[first + at];
      value = (value - fitted.mean[at]) * fitted.scale;
    }
  }
}

}  // namespace netling
