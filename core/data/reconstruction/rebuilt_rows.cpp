#include "data/reconstruction/rebuilt_rows.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

#include "data/encoding/state.h"
#include "data/reconstruction/own_inputs.h"

namespace netling {
namespace {

int likeliest_category(const Feature& feature, std::span<const float> inputs) {
  // The category without an input of its own has what the others leave of 1.
  const float rest = 1 - std::accumulate(inputs.begin(), inputs.end(), 0.0F);
  const auto largest = std::ranges::max_element(inputs);
  const bool has_base = std::ranges::count(feature.slots, Feature::no_slot) > 0;
  const int slot = largest == inputs.end() || (has_base && rest > *largest)
                       ? Feature::no_slot
                       : static_cast<int>(largest - inputs.begin());
  const auto found = std::ranges::find(feature.slots, slot);
  return found == feature.slots.end() ? -1 : static_cast<int>(found - feature.slots.begin());
}

}  // namespace

bool can_rebuild(const Encoder::State& state) {
  const auto is_plain = [](const Feature& feature) {
    return feature.type != ColumnType::text && !feature.has_bags() && feature.direct;
  };
  return !state.shape.is_sequence() && state.derived.empty() &&
         std::ranges::all_of(state.features, is_plain);
}

bool reads_pixels(const Encoder& encoder) {
  const Encoder::State& state = encoder.state();
  return state.features.empty() && state.array.white == state.array.divisor;
}

std::vector<WildInput> wild_inputs(std::span<const Feature> features,
                                   std::span<const FeatureValues> values) {
  std::vector<WildInput> wild;
  int input = 0;
  for (std::size_t index = 0; index < features.size(); ++index) {
    const Scaling& scaling = features[index].scaling;
    Row row = 0;
    for (const double number : values[index].numbers()) {
      if (!std::isnan(number) && scaling.clipped(number) != number) {
        wild.push_back({row, input, finite_float((number - scaling.center) / scaling.scale)});
      }
      ++row;
    }
    input += features[index].width();
  }
  std::ranges::sort(wild, {}, &WildInput::row);
  return wild;
}

void answer_with_inputs(std::size_t rows, Encoded& encoded) {
  encoded.rebuilds = true;
  encoded.answered.resize(rows);
  std::iota(encoded.answered.begin(), encoded.answered.end(), Row{0});
}

void write_actual_inputs(const Encoded& encoded, const Examples& examples, Row row,
                         std::span<float> to) {
  write_inputs(examples, row, to.data());
  for (const WildInput& wild : std::ranges::equal_range(encoded.wild, row, {}, &WildInput::row)) {
    to[wild.input] = wild.value;
  }
}

void append_cells(const Encoder& encoder, std::span<const float> inputs,
                  std::vector<double>& cells) {
  const std::vector<Feature>& features = encoder.state().features;
  if (features.empty()) cells.insert(cells.end(), inputs.begin(), inputs.end());
  for (const Feature& feature : features) {
    const std::span<const float> own = inputs.first(feature.width());
    inputs = inputs.subspan(own.size());
    cells.push_back(feature.is_numeric() ? feature.scaling.center + feature.scaling.scale * own[0]
                                         : likeliest_category(feature, own));
  }
}

int oddest_column(const Encoder& encoder, std::span<const float> inputs,
                  std::span<const float> outputs) {
  std::vector<double> squares;
  std::size_t at = 0;
  for (const Feature& feature : encoder.state().features) {
    double& sum = squares.emplace_back();
    for (int left = feature.width(); left > 0; --left, ++at) {
      const double error = double{outputs[at]} - inputs[at];
      sum += error * error;
    }
  }
  return static_cast<int>(std::ranges::max_element(squares) - squares.begin());
}

}  // namespace netling
