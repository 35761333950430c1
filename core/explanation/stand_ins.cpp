#include "explanation/stand_ins.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "common/random.h"
#include "data/encoding/state.h"
#include "data/reading/numbers.h"
#include "explanation/row_groups.h"
#include "metrics/scores.h"
#include "model/background.h"

namespace netling {
namespace {

/// As in an encoder, no value is kept that fewer rows have, and no mean of fewer.
constexpr std::size_t fewest_behind_value = 5;
constexpr std::size_t fewest_in_group = 10;

/// Gives one axis of the points a mean of 0 and this deviation. Far values are pulled in first.
void set_spread(Points& points, std::size_t axis, double deviation, bool only_shrinks) {
  std::vector<double> numbers;
  for (std::size_t at = axis; at < points.numbers.size(); at += points.width) {
    numbers.push_back(points.numbers[at]);
  }
  const Spread spread = spread_of(numbers);
  const double divisor = std::max(spread.deviation, only_shrinks ? 1 : 1e-30);
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    points.numbers[row * points.width + axis] = static_cast<float>(
        deviation * std::clamp((numbers[row] - spread.mean) / divisor, -3.0, 3.0));
  }
}

/// Some of the encoded inputs, and then the answers. Those weigh about half as much as all inputs,
/// so that a group's rows have one class or like values.
Points points_of(const Examples& examples, std::span<const Row> rows, std::size_t classes) {
  const auto size = static_cast<std::size_t>(examples.shape.size());
  const std::size_t inputs = std::min<std::size_t>(size, 96);
  const std::size_t targets = examples.targets.size() / examples.count;
  const std::size_t answers = std::min<std::size_t>(classes + targets, 32);
  Points points{inputs + answers, {}};
  std::vector<float> unpacked(size);
  for (const Row row : rows) {
    examples.unpack(row, unpacked.data());
    for (std::size_t at = 0; at < inputs; ++at)
      points.numbers.push_back(unpacked[at * size / inputs]);
    for (std::size_t at = 0; at < answers; ++at) {
      points.numbers.push_back(targets > 0
                                   ? examples.targets[row * targets + at]
                                   : static_cast<float>(examples.classes[row] % answers == at));
    }
  }
  const double weight =
      std::sqrt((1 + static_cast<double>(inputs) / 4) / static_cast<double>(answers));
  for (std::size_t axis = 0; axis < points.width; ++axis) {
    set_spread(points, axis, axis < inputs ? 1 : weight, axis < inputs);
  }
  return points;
}

/// What stands for `count` of the sorted numbers from `first` on: the middle one if enough rows
/// have it or the encoder holds it anyway, and otherwise their mean.
double stand_in_number(std::span<const double> sorted, std::size_t first, std::size_t count) {
  const double middle = sorted[first + count / 2];
  const bool is_end = middle == sorted.front() || middle == sorted.back();
  const std::size_t sharing = std::ranges::equal_range(sorted, middle).size();
  if (sharing >= fewest_behind_value || (is_end && 2 * sharing >= sorted.size())) return middle;
  const std::size_t wider = std::min(std::max(count, fewest_behind_value), sorted.size());
  const std::size_t start = first - std::min(first, (wider - count) / 2);
  const auto around = sorted.subspan(std::min(start, sorted.size() - wider), wider);
  const double mean = std::reduce(around.begin(), around.end()) / static_cast<double>(wider);
  // To a ten-thousandth of the range, for a short file.
  const double span = std::max(sorted.back() - sorted.front(), 1e-12 * std::abs(mean));
  const double digits = 4 + std::ceil(std::log10(std::max(std::abs(mean) / span, 1.0)));
  return span > 0 ? plain_number(number_text(mean, static_cast<int>(std::min(digits, 15.0))))
                  : mean;
}

/// Fills the made-up rows, one column at a time.
class StandInMaker {
 public:
  explicit StandInMaker(std::vector<std::vector<Row>> groups) : groups_(std::move(groups)) {}

  FeatureColumn column(const Feature& feature, const FeatureColumn& real) {
    if (feature.type == ColumnType::category) return {categories(real.values)};
    std::vector<double> values = real.values;
    for (double& value : values) value = feature.scaling.clipped(value);
    values = numbers(values);
    return feature.type == ColumnType::text ? texts(feature, real, values) : FeatureColumn{values};
  }

 private:
  /// With few rows, several made-up ones share a group.
  [[nodiscard]] std::span<const Row> group_of(std::size_t made) const {
    return groups_[made * groups_.size() / background_rows];
  }

  /// The rows by rising value, with the missing ones last.
  static std::vector<Row> in_order(std::vector<double> values) {
    std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, HUGE_VAL);
    return rising_order(values);
  }

  /// The mean of `of_row` over a made-up row's group, with ties broken by chance.
  template <class OfRow>
  double group_mean(std::size_t made, OfRow of_row) {
    double sum = 1e-3 * random_.uniform();
    for (const Row row : group_of(made)) sum += of_row(row);
    return sum / static_cast<double>(group_of(made).size());
  }

  std::vector<double> numbers(const std::vector<double>& real) {
    const std::vector<Row> order = in_order(real);
    std::vector<double> sorted;
    std::vector<double> ranks(real.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
      const double value = real[order[rank]];
      const bool is_tie = rank > 0 && value == real[order[rank - 1]];
      ranks[order[rank]] = is_tie ? ranks[order[rank - 1]] : static_cast<double>(rank);
      if (!std::isnan(value)) sorted.push_back(value);
    }
    std::vector<double> standing(background_rows);
    for (std::size_t made = 0; made < background_rows; ++made) {
      standing[made] = group_mean(made, [&](Row row) { return ranks[row]; });
    }
    const std::vector<Row> takers = rising_order(standing);
    const std::size_t present =
        (2 * sorted.size() * background_rows + real.size()) / (2 * real.size());
    std::vector<double> values(background_rows, no_number);
    for (std::size_t part = 0; part < present; ++part) {
      const std::size_t first = part * sorted.size() / present;
      const std::size_t count =
          std::max<std::size_t>((part + 1) * sorted.size() / present - first, 1);
      values[takers[part]] = stand_in_number(sorted, first, count);
    }
    return values;
  }

  /// Each category comes as often as its share says, and goes to the groups that have most of it.
  std::vector<double> categories(const std::vector<double>& real) {
    const std::vector<Row> order = in_order(real);
    const auto is_like = [&](Row row, Row other) {
      return real[row] == real[other] || (std::isnan(real[row]) && std::isnan(real[other]));
    };
    std::vector<Row> examples;  // a real row for each value that is to be given out
    examples.reserve(background_rows);
    for (std::size_t part = 0; part < background_rows; ++part) {
      examples.push_back(order[(2 * part + 1) * order.size() / (2 * background_rows)]);
    }
    std::vector<double> counts;
    counts.reserve(examples.size());
    for (const Row example : examples) {
      counts.push_back(static_cast<double>(
          std::ranges::count_if(examples, [&](Row other) { return is_like(example, other); })));
    }
    std::vector<double> values(background_rows);
    std::vector<double> shares(background_rows);  // of those that are still free
    for (const Row at : rising_order(counts)) {
      const Row example = examples[at];
      const bool is_new = at == 0 || !is_like(example, examples[at - 1]);
      for (std::size_t made = 0; is_new && made < background_rows; ++made) {
        if (shares[made] < 0) continue;
        shares[made] = group_mean(made, [&](Row row) { return is_like(row, example) ? 1 : 0; });
      }
      const auto best = std::ranges::max_element(shares);
      values[best - shares.begin()] = real[example];
      *best = -1;
    }
    return values;
  }

  /// A made-up text has each term with the chance that a text of its group has it.
  FeatureColumn texts(const Feature& feature, const FeatureColumn& real,
                      std::span<const double> lengths) {
    const auto with_text = [&](std::span<const Row> rows) {
      std::vector<Row> kept;
      std::ranges::copy_if(rows, std::back_inserter(kept),
                           [&](Row row) { return !std::isnan(real.values[row]); });
      return kept;
    };
    std::vector<Row> every(real.values.size());
    std::iota(every.begin(), every.end(), Row{0});
    FeatureColumn column;
    for (std::size_t made = 0; made < background_rows; ++made) {
      std::vector<Row> rows = with_text(group_of(made));
      if (rows.size() < fewest_in_group) rows = with_text(every);
      if (std::isnan(lengths[made]) || rows.size() < fewest_behind_value) {
        append_missing_text(column);
      } else {
        append_terms(column, feature, sample_terms(real.terms, rows));
      }
    }
    return column;
  }

  std::vector<int> sample_terms(const BagList& bags, std::span<const Row> rows) {
    std::vector<double> all;
    for (const Row row : rows) {
      for (const Nonzeros::Entry entry : bags[row]) all.push_back(entry.index);
    }
    // No term comes more often than there are rows, so a stride of that many meets each once at
    // most.
    const std::vector<Row> order = rising_order(all);
    std::vector<int> terms;
    for (std::size_t at = random_.below(static_cast<std::uint32_t>(rows.size())); at < order.size();
         at += rows.size()) {
      terms.push_back(static_cast<int>(all[order[at]]));
    }
    return terms;
  }

  std::vector<std::vector<Row>> groups_;
  Random random_{0};
};

}  // namespace

FeatureRows make_stand_ins(const Encoder& encoder, const Dataset& data, const Examples& examples,
                           std::span<const Row> rows) {
  StandInMaker maker(group_rows(points_of(examples, rows, encoder.labels().size()), background_rows,
                                fewest_in_group));
  FeatureSource source(encoder, data);
  FeatureRows table{background_rows, {}};
  const std::vector<Feature>& features = encoder.state().features;
  for (std::size_t at = 0; at < features.size(); ++at) {
    table.columns.push_back(maker.column(features[at], source.column(at, rows)));
  }
  return table;
}

}  // namespace netling
