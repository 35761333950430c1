#include "explanation/error_scale.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "data/encoding/features.h"
#include "data/reading/numbers.h"

namespace netling {
namespace {

constexpr std::size_t most_bins = 32;
constexpr std::size_t fewest_in_step = 15;

/// Rounded for a short file.
double with_digits(double number, int digits) { return plain_number(number_text(number, digits)); }

/// Each edge is a value that six rows have, or the mean of six.
std::vector<double> bin_edges(std::span<const double> values) {
  constexpr std::size_t around = 6;
  std::vector<double> sorted = present_numbers(values);
  std::ranges::sort(sorted);
  const std::size_t bins = std::min(sorted.size() / fewest_in_step, most_bins);
  std::vector<double> edges;
  for (std::size_t bin = 1; bin < bins; ++bin) {
    const auto near = std::span(sorted).subspan(bin * sorted.size() / bins - around / 2, around);
    const double edge = near.front() == near.back()
                            ? near.front()
                            : with_digits(std::reduce(near.begin(), near.end()) / around, 7);
    if (edge < sorted.back() && (edges.empty() || edge > edges.back())) edges.push_back(edge);
  }
  return edges;
}

std::vector<std::string> common_categories(const Feature& feature, std::span<const double> codes) {
  std::vector<std::uint32_t> counts(feature.categories.size());
  for (const double code : codes) {
    if (code >= 0) ++counts[static_cast<std::size_t>(code)];
  }
  std::vector<std::string> names;
  for (const Row code : commonest_first(counts)) {
    if (counts[code] < fewest_in_step || names.size() + 1 == most_bins) break;
    names.push_back(feature.categories[code]);
  }
  return names;
}

/// Multiplies the scale by `inside` in the bins from `first` to `last`, and by `outside` elsewhere.
struct ScaleStep {
  std::size_t input = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  double inside = 1;
  double outside = 1;
  double gain = 0;

  [[nodiscard]] double at(std::size_t bin) const {
    return bin >= first && bin <= last ? inside : outside;
  }
};

/// Boosts the scale of a Laplace distribution, on the rows outside one fold.
class ScaleBooster {
 public:
  ScaleBooster(std::span<const BinnedInput> inputs, std::span<const std::uint8_t> folds, int fold,
               std::vector<double> quotients)
      : inputs_(inputs), quotients_(std::move(quotients)) {
    for (Row row = 0; row < folds.size(); ++row)
      (folds[row] == fold ? own_ : others_).push_back(row);
  }

  /// Takes one more step, and returns what that gains in log-likelihood on the fold's own rows.
  double step() {
    capped_.clear();
    for (const Row row : others_) capped_.push_back(std::min(quotients_[row], largest_quotient));
    ScaleStep best;
    for (std::size_t input = 0; input < inputs_.size(); ++input) improve(best, input);
    steps.push_back(best);

    const std::vector<std::uint8_t>& bins = inputs_[best.input].bins;
    double gain = 0;
    for (const Row row : own_) gain += log_likelihood_gain(quotients_[row], best.at(bins[row]));
    for (std::size_t row = 0; row < bins.size(); ++row) quotients_[row] /= best.at(bins[row]);
    return gain;
  }

  std::vector<ScaleStep> steps;

 private:
  /// One wild error must not set the scale of its whole bin.
  static constexpr double largest_quotient = 6;

  struct Sums {
    double rows = 0;
    double quotients = 0;
  };

  static double log_likelihood_gain(double quotient, double factor) {
    const double capped = std::min(quotient, largest_quotient);
    return capped - capped / factor - std::log(factor);
  }

  [[gnu::noinline]] void improve(ScaleStep& best, std::size_t input) const {
    constexpr double prior_rows = 10;
    constexpr double rate = 0.25;
    std::array<Sums, most_bins> sums{};
    const BinnedInput& binned = inputs_[input];
    for (std::size_t at = 0; at < others_.size(); ++at) {
      Sums& bin = sums[binned.bins[others_[at]]];
      ++bin.rows;
      bin.quotients += capped_[at];
    }
    const auto plus = [](Sums a, Sums b) {
      return Sums{a.rows + b.rows, a.quotients + b.quotients};
    };
    const Sums all = std::accumulate(sums.begin(), sums.end(), Sums(), plus);
    // The best factor for some rows is the mean of their quotients.
    const auto excess = [&](Sums some) {
      return (some.quotients - some.rows) / (some.rows + prior_rows);
    };

    const bool is_category = binned.factor.categories.has_value();
    Sums inside;
    for (std::size_t last = 0; last < binned.factor.factors.size(); ++last) {
      inside = is_category ? sums[last] : plus(inside, sums[last]);
      const Sums outside{all.rows - inside.rows, all.quotients - inside.quotients};
      if (std::min(inside.rows, outside.rows) < fewest_in_step) continue;
      const double gain = excess(inside) * (inside.quotients - inside.rows) +
                          excess(outside) * (outside.quotients - outside.rows);
      if (gain <= best.gain) continue;
      best = {input,
              is_category ? last : 0,
              last,
              1 + rate * excess(inside),
              1 + rate * excess(outside),
              gain};
    }
  }

  std::span<const BinnedInput> inputs_;
  std::vector<double> quotients_;  // of every row: its error over its scale so far
  std::vector<Row> own_;
  std::vector<Row> others_;
  std::vector<double> capped_;  // the quotients of the others
};

/// Boosts all folds in step, and keeps as many steps as do best on their own rows.
std::vector<std::vector<ScaleStep>> boost_folds(const std::vector<double>& quotients,
                                                std::span<const BinnedInput> inputs,
                                                std::span<const std::uint8_t> folds,
                                                double most_work) {
  constexpr std::size_t patience = 15;
  const double work =
      static_cast<double>(quotients.size()) * static_cast<double>(inputs.size() + 8) * error_folds;
  const auto most_steps = static_cast<std::size_t>(std::min(most_work / work, 200.0));
  std::vector<ScaleBooster> boosters;
  boosters.reserve(error_folds);
  for (int fold = 0; fold < error_folds; ++fold)
    boosters.emplace_back(inputs, folds, fold, quotients);
  double gain = 0;
  double best_gain = 2;  // less may be chance
  std::size_t best_steps = 0;
  for (std::size_t steps = 1; steps <= std::min(best_steps + patience, most_steps); ++steps) {
    for (ScaleBooster& booster : boosters) gain += booster.step();
    if (gain <= best_gain) continue;
    best_gain = gain;
    best_steps = steps;
  }
  std::vector<std::vector<ScaleStep>> kept;
  for (ScaleBooster& booster : boosters) {
    booster.steps.resize(best_steps);
    kept.push_back(std::move(booster.steps));
  }
  return kept;
}

/// The geometric mean of the folds' scales, as one factor for each input that any step is along.
std::vector<ScaleFactor> mean_factors(std::span<const std::vector<ScaleStep>> steps,
                                      std::span<const BinnedInput> inputs) {
  std::vector<ScaleFactor> factors;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    ScaleFactor factor = inputs[input].factor;
    for (std::size_t bin = 0; bin < factor.factors.size(); ++bin) {
      double logarithm = 0;
      for (const std::vector<ScaleStep>& own : steps) {
        for (const ScaleStep& step : own)
          logarithm += step.input == input ? std::log(step.at(bin)) : 0;
      }
      factor.factors[bin] = with_digits(std::exp(logarithm / error_folds), 4);
    }
    const auto is_one = [](double number) { return number == 1; };
    if (!std::ranges::all_of(factor.factors, is_one)) factors.push_back(std::move(factor));
  }
  return factors;
}

}  // namespace

BinnedInput::BinnedInput(const Feature* feature, std::span<const double> values) {
  if (feature != nullptr) factor.column = feature->name;
  if (feature != nullptr && feature->type == ColumnType::category) {
    factor.factors.assign(factor.categories.emplace(common_categories(*feature, values)).size() + 1,
                          1);
  } else {
    factor.edges = bin_edges(values);
    factor.factors.assign(factor.edges.size() + 1, 1);
  }
  for (const int bin : bins_of(factor, feature, values))
    bins.push_back(static_cast<std::uint8_t>(bin));
}

TargetIntervals fit_error_scale(std::span<const double> errors, std::span<const BinnedInput> inputs,
                                std::span<const std::uint8_t> folds, std::size_t most_quantiles,
                                double most_work) {
  const std::size_t rows = errors.size();
  TargetIntervals result;
  result.scale = std::reduce(errors.begin(), errors.end()) / static_cast<double>(rows);
  std::vector<double> quotients;
  for (const double error : errors)
    quotients.push_back(result.scale > 0 ? error / result.scale : 1);

  const std::vector<std::vector<ScaleStep>> steps =
      boost_folds(quotients, inputs, folds, most_work);
  result.factors = mean_factors(steps, inputs);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const ScaleStep& step : steps[folds[row]])
      quotients[row] /= step.at(inputs[step.input].bins[row]);
  }
  std::ranges::sort(quotients);
  const std::size_t count = std::min(rows, most_quantiles);
  for (std::size_t part = 1; part <= count; ++part) {
    result.quantiles.push_back(with_digits(quotients[(part * rows - 1) / count], 5));
  }
  return result;
}

}  // namespace netling
