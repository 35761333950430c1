#include "data/encoding/scaling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "data/distinct.h"
#include "data/reading/numbers.h"

namespace netling {
namespace {

/// A number is wild when it lies this many times the range of all the rest beyond them. A long
/// tail has no such gap and is left alone; a slipped decimal point or a 9999 has.
constexpr double wild_gap = 3;

void put_in_place(std::span<double> numbers, std::size_t place) {
  std::ranges::nth_element(numbers, numbers.begin() + static_cast<std::ptrdiff_t>(place));
}

/// Walks outwards from `edge` through `tail` until there is a gap. `side` is 1 for the upper tail
/// and -1 for the lower, and `far` is the other end of the ordinary numbers. A gap with `cluster`
/// different numbers beyond it does not count.
double last_ordinary(std::span<double> tail, double edge, double far, double side,
                     std::size_t cluster) {
  for (double& number : tail) number *= side;
  edge *= side;
  far *= side;
  std::size_t beyond = count_distinct(tail);
  if (std::ranges::count(tail, edge) > 0) --beyond;
  for (const Row at : rising_order(tail)) {
    if (edge > far && tail[at] - edge > wild_gap * (edge - far) && beyond < cluster) break;
    if (tail[at] > edge) --beyond;
    edge = tail[at];
  }
  for (double& number : tail) number *= side;
  return edge * side + 0.0;
}

/// How many numbers are `extreme`, if that is a code.
std::size_t count_codes(std::span<const double> numbers, double extreme) {
  if (!is_code_of_nines(extreme)) return 0;
  const std::size_t count = std::ranges::count(numbers, extreme);
  return 5 * count <= 2 * numbers.size() ? count : 0;
}

/// Sets min and max, leaving out wild numbers among at most `tail` at each end, codes aside. The
/// numbers are parted around their middle.
void find_range(Scaling& scaling, std::span<double> numbers, std::size_t tail,
                std::size_t cluster) {
  const std::size_t half = numbers.size() / 2;
  const auto [least, most] = std::ranges::minmax(numbers);
  const std::size_t lower = std::min(tail + count_codes(numbers, least), half - 1);
  const std::size_t upper = std::min(tail + count_codes(numbers, most), half - 1);
  put_in_place(numbers.first(half), lower);
  put_in_place(numbers.subspan(half), numbers.size() - half - 1 - upper);
  const double low = numbers[lower];
  const double high = numbers[numbers.size() - 1 - upper];
  scaling.max = last_ordinary(numbers.last(upper), high, low, 1, cluster);
  scaling.min = last_ordinary(numbers.first(lower), low, scaling.max, -1, cluster);
}

}  // namespace

bool is_code_of_nines(double number) {
  return std::abs(number) >= 999 &&
         number_text(number).find_first_not_of("-9.") == std::string::npos;
}

float finite_float(double number) {
  constexpr double largest = std::numeric_limits<float>::max();
  return static_cast<float>(number > largest ? largest : number < -largest ? -largest : number);
}

std::vector<double> present_numbers(std::span<const double> numbers, std::span<const Row> rows) {
  std::vector<double> present(rows.empty() ? numbers.size() : rows.size());
  std::size_t count = 0;
  for (std::size_t at = 0; at < present.size(); ++at) {
    present[count] = numbers[rows.empty() ? at : rows[at]];
    if (!std::isnan(present[count])) ++count;
  }
  present.resize(count);
  return present;
}

double median_of(std::span<double> numbers) {
  const std::size_t half = numbers.size() / 2;
  put_in_place(numbers, half);
  if (numbers.size() % 2 == 1) return numbers[half];
  return (std::ranges::max(numbers.first(half)) + numbers[half]) / 2;
}

ScalingFit fit_scaling(std::span<const double> numbers, std::span<const Row> rows,
                       const ScalingOptions& options) {
  ScalingFit fit;
  Scaling& scaling = fit.scaling;
  std::vector<double> present = present_numbers(numbers, rows);
  fit.missing = rows.size() - present.size();
  if (present.empty()) {
    // Nothing was learnt about the column, so whatever comes later must count for nothing.
    scaling.clips = true;
    return fit;
  }
  fit.median = median_of(present);
  if (options.range) {
    scaling.min = options.range->low;
    scaling.max = options.range->high;
  } else if (options.clip && present.size() >= 8) {
    // In a column that is mostly zeros, the few other numbers are the data and no wild tail.
    const std::size_t varied = present.size() - std::ranges::count(present, fit.median);
    const std::size_t cluster =
        options.keep_clusters ? std::max<std::size_t>(present.size() / 200, 5) : present.size();
    find_range(scaling, present, varied / 50 + (varied >= 40 ? 2 : 1), cluster);
  } else {
    const auto [least, most] = std::ranges::minmax(present);
    scaling.min = least;
    scaling.max = most;
  }
  scaling.clips = options.clip;
  const double gap = options.range ? 0 : wild_gap * (scaling.max - scaling.min);
  scaling.low = scaling.min - gap;
  scaling.high = scaling.max + gap;

  // The sums run in the rows' order, which no library's way of partitioning can change.
  double sum = 0;
  for (const Row row : rows) {
    if (!std::isnan(numbers[row])) sum += scaling.clipped(numbers[row]) - fit.median;
  }
  const auto count = static_cast<double>(present.size());
  fit.mean = fit.median + sum / count;
  if (!options.standardize) return fit;
  // Squares of numbers under 1e-162 would be 0, so these are in units of the range. A power of two
  // rounds nothing.
  int exponent = 0;
  std::frexp(scaling.max - scaling.min, &exponent);
  const double unit = std::ldexp(1, exponent);
  double squares = 0;
  for (const Row row : rows) {
    const double offset = (scaling.clipped(numbers[row]) - fit.mean) / unit;
    if (!std::isnan(offset)) squares += offset * offset;
  }
  scaling.center = fit.mean;
  const double deviation = unit * std::sqrt(squares / count);
  if (deviation > 0) scaling.scale = deviation;
  return fit;
}

}  // namespace netling
