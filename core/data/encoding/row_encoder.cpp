#include "data/encoding/row_encoder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/categories.h"
#include "data/encoding/matching.h"
#include "data/encoding/state.h"

namespace netling {

bool RowEncoder::suits(const Encoder& encoder) {
  const auto is_text = [](const Feature& feature) { return feature.type == ColumnType::text; };
  return !encoder.shape().is_sequence() && std::ranges::none_of(encoder.state().features, is_text);
}

RowEncoder::RowEncoder(Encoder encoder)
    : encoder_(std::move(encoder)),
      state_(encoder_.state()),
      cells_(state_.features.empty() ? state_.shape.size() : state_.features.size()) {
  for (const Feature& feature : state_.features) {
    const std::size_t at = widths_.size();
    widths_.push_back(feature.width());
    FeatureValues& values = values_.emplace_back();
    values.borrowed = std::span(cells_).subspan(at, 1);
    if (!feature.is_numeric()) values.codes = {Distinct::missing};
    if (feature.has_bags()) encoded_.bags.push_back({feature.category_bags, values.codes});
  }
  encoded_.shape = state_.shape;
  encoded_.count = 1;
  // Whole vectors load fastest.
  encoded_.values.resize(state_.shape.size() + 3);
  if (state_.features.empty()) encoded_.factors = {1};
  examples_ = encoded_.examples();
}

bool RowEncoder::takes_number(std::size_t cell) const {
  if (state_.features.empty()) return true;
  const Feature& feature = state_.features[cell];
  return feature.type == ColumnType::number && !feature.convention.missing;
}

void RowEncoder::read(const Dataset& rows) {
  const Dataset named = encoder_.with_own_names(rows);
  if (state_.features.empty() || named.kind() != Dataset::Kind::table) return;
  Notes notes;
  const std::vector<FeatureValues> read =
      read_features(state_.features, named.table(), state_.match_case, notes);
  for (std::size_t at = 0; at < read.size(); ++at) {
    cells_[at] = read[at].codes.empty() ? read[at].numbers()[0] : read[at].codes[0];
  }
}

const Examples* RowEncoder::encode() {
  constexpr double largest = 1e15;
  const std::span<const Feature> features = state_.features;
  if (features.empty()) {
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      if (!(std::abs(cells_[at]) < largest)) return nullptr;
      encoded_.values[at] = static_cast<float>(cells_[at]);
    }
    encoded_.factors[0] = row_factor(state_.array, examples_);
    return &examples_;
  }

  auto bags = encoded_.bags.begin();
  for (std::size_t at = 0; at < features.size(); ++at) {
    const double cell = cells_[at];
    if (features[at].is_numeric()) {
      if (std::abs(cell) >= largest) return nullptr;
      continue;
    }
    const auto known = static_cast<double>(features[at].categories.size());
    if (!(cell >= unknown_category && cell < known)) return nullptr;
    values_[at].codes[0] = static_cast<std::int32_t>(cell);
    if (features[at].has_bags()) (bags++)->codes[0] = values_[at].codes[0];
  }
  encode_one(features, widths_, state_.derived, values_, encoded_.values.data());
  return &examples_;
}

}  // namespace netling
