#include "data/encoding/array_scale.h"

#include <algorithm>
#include <cmath>

#include "data/sequences/steps.h"

namespace netling {
namespace {

/// Counts, genotypes and embeddings stay below this. Divided by 255 they are too faint to learn.
constexpr float brightest_measure = 32;

/// What one row, or several, hold.
struct ArrayRange {
  float least = 0;
  float peak = 0;  ///< Of several rows, the median of those that are not blank.
  float most = 0;
  bool whole = true;
  double mean = 0;  ///< Of one row.

  [[nodiscard]] bool fits_bytes() const { return least >= 0 && most <= 255; }
  [[nodiscard]] bool fills_bytes() const { return fits_bytes() && peak > brightest_measure; }
};

ArrayRange range_of_row(const Examples& inputs, Row row) {
  const auto size = static_cast<std::size_t>(inputs.shape.size());
  ArrayRange range;
  for (std::size_t at = row * size; at < (row + 1) * size; ++at) {
    const float number = inputs[at];
    range.least = std::min(range.least, number);
    range.most = std::max(range.most, number);
    range.whole = range.whole && number == std::trunc(number);
    range.mean += number;
  }
  range.mean /= static_cast<double>(size);
  return range;
}

ArrayRange range_of_rows(const Examples& inputs, std::span<const Row> rows) {
  constexpr std::size_t most_rows = 512;
  ArrayRange all;
  std::vector<double> peaks;
  for (std::size_t at = 0; at < rows.size(); at += rows.size() / most_rows + 1) {
    const ArrayRange one = range_of_row(inputs, rows[at]);
    all.least = std::min(all.least, one.least);
    all.most = std::max(all.most, one.most);
    all.whole = all.whole && one.whole;
    if (one.most > 0) peaks.push_back(one.most);
  }
  std::ranges::sort(peaks);
  if (!peaks.empty()) all.peak = static_cast<float>(peaks[peaks.size() / 2]);
  return all;
}

/// What white is in one row, given to a model of pixels.
double white_of_row(ArrayScale scale, Shape shape, const Examples& inputs, Row row,
                    bool is_direct) {
  if (scale.white == 1) {
    if (is_direct) return 1;
    // One large number among fractions cannot lift their mean this far.
    constexpr double brightest_mean = 8;
    const ArrayRange range = range_of_row(inputs, row);
    const bool is_bright = range.most > 1 && (range.whole || range.mean > brightest_mean);
    return range.fits_bytes() && is_bright ? 255 : 1;
  }
  if (!inputs.bytes.empty()) return 255;
  // Noise and resizing take pixels a little past 1. Noughts and ones could be written either way.
  const ArrayRange range = range_of_row(inputs, row);
  const bool expects_divided = is_direct && shape.is_image && scale.divisor == 255;
  return range.most < 2 && (!range.whole || expects_divided) ? 1 : 255;
}

}  // namespace

bool fills_byte_range(const Examples& inputs, std::span<const Row> rows) {
  return range_of_rows(inputs, rows).fills_bytes();
}

ArrayScale fit_array_scale(const Dataset& data, std::span<const Row> train, Notes& notes) {
  if (!data.inputs().lengths.empty()) refuse_different_lengths();
  if (data.origin() == Dataset::Origin::pictures) return {255, 255};
  const bool is_image = data.inputs().shape.is_image;
  const ArrayRange range = range_of_rows(data.inputs(), train);
  if (range.fills_bytes() && data.origin() != Dataset::Origin::encoded) {
    if (!is_image) add_note(notes, {"The inputs lie from 0 to 255, and are divided by 255."});
    return {255, is_image || range.whole ? 255.0 : 0.0};
  }
  if (!range.fits_bytes()) return {};
  if (range.most <= 1) return {1, is_image || !range.whole ? 1.0 : 0.0};
  return {1, is_image && range.whole ? 255.0 : 0.0};
}

float row_factor(ArrayScale scale, const Examples& inputs) {
  if (scale.white == 0) return static_cast<float>(1 / scale.divisor);
  return static_cast<float>(scale.white / white_of_row(scale, inputs.shape, inputs, 0, false) /
                            scale.divisor);
}

std::vector<float> row_factors(ArrayScale scale, Shape shape, const Dataset& data, Notes& notes) {
  if (!data.inputs().lengths.empty()) refuse_different_lengths();
  const bool is_pictures = data.origin() == Dataset::Origin::pictures;
  const double white = scale.white == 0 ? scale.divisor : scale.white;
  const auto factor_from = [&](double given) {
    return static_cast<float>(white / given / scale.divisor);
  };
  std::vector<float> factors(data.rows(), factor_from(is_pictures ? 255 : white));
  if (is_pictures || scale.white == 0) return factors;

  std::size_t converted = 0;
  for (Row row = 0; row < factors.size(); ++row) {
    const double given =
        white_of_row(scale, shape, data.inputs(), row, data.origin() == Dataset::Origin::encoded);
    factors[row] = factor_from(given);
    if (given != white) ++converted;
  }
  if (converted > 0 && data.origin() == Dataset::Origin::file) {
    add_note(notes, {"Read ", counted(converted, "row"), " as pixels from 0 to ",
                     white == 1 ? "255." : "1."});
  }
  return factors;
}

}  // namespace netling
