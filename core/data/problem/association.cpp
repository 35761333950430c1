#include "data/problem/association.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/lean.h"
#include "common/random.h"

namespace netling {
namespace {

/// Ranks numbers among the first of some rows. A missing one ranks lowest.
class Ranks {
 public:
  Ranks(Variable variable, std::span<const Row> rows, std::size_t most) : variable_(variable) {
    std::vector<double> numbers;
    for (const Row row : rows.first(std::min(rows.size(), most))) numbers.push_back(number(row));
    for (const Row at : rising_order(numbers)) sorted_.push_back(numbers[at]);
  }

  /// The shares of those rows that are at most, and at least, this one. Neither is 0.
  [[nodiscard]] double at_most(Row row) const {
    return share(std::ranges::upper_bound(sorted_, number(row)) - sorted_.begin());
  }
  [[nodiscard]] double at_least(Row row) const {
    return share(sorted_.end() - std::ranges::lower_bound(sorted_, number(row)));
  }

 private:
  [[nodiscard]] double number(Row row) const {
    const double value = variable_[row];
    return std::isnan(value) ? -std::numeric_limits<double>::infinity() : value;
  }
  [[nodiscard]] double share(std::ptrdiff_t count) const {
    return static_cast<double>(count + 1) / static_cast<double>(sorted_.size() + 1);
  }

  Variable variable_;
  std::vector<double> sorted_;
};

/// A class's place in a list of counts, where the missing ones come first.
std::size_t class_slot(Variable variable, Row row) { return std::max(variable.codes[row], -1) + 1; }

std::vector<double> class_tally(Variable variable, std::span<const Row> rows) {
  std::vector<double> counts;
  for (const Row row : rows) {
    counts.resize(std::max(counts.size(), class_slot(variable, row) + 1));
    ++counts[class_slot(variable, row)];
  }
  return counts;
}

/// An outcome along a list of rows, for the sums of squares of stretches of it.
class Squares {
 public:
  Squares(Variable outcome, std::span<const Row> rows, std::span<const Row> shuffled) {
    constexpr std::size_t ranked_rows = 256;
    if (outcome.codes.empty()) {
      const Ranks ranks(outcome, shuffled, ranked_rows);
      for (const Row row : rows) values_.push_back(ranks.at_most(row) - ranks.at_least(row));
    } else {
      for (const Row row : rows) values_.push_back(static_cast<double>(class_slot(outcome, row)));
      counts_.resize(class_tally(outcome, rows).size());
    }
  }

  [[nodiscard]] bool of_classes() const { return !counts_.empty(); }

  /// Around the stretch's own mean. A class counts as its one-hot row.
  double between(std::size_t first, std::size_t end) {
    const std::span<const double> values = std::span(values_).subspan(first, end - first);
    const auto count = static_cast<double>(values.size());
    double sum = 0;
    double squares = 0;
    if (of_classes()) {
      for (const double slot : values) squares += 2 * counts_[static_cast<std::size_t>(slot)]++ + 1;
      for (const double slot : values) counts_[static_cast<std::size_t>(slot)] = 0;
      return count - squares / count;
    }
    for (const double value : values) {
      sum += value;
      squares += value * value;
    }
    return std::max(squares - sum * sum / count, 0.0);
  }

 private:
  std::vector<double> values_;
  std::vector<double> counts_;
};

/// The normal deviate of Fisher's ratio with these degrees of freedom, by Paulson's approximation.
double deviate_of_ratio(double ratio, double between, double within) {
  const double root = std::cbrt(ratio);
  const double a = 2 / (9 * between);
  const double b = 2 / (9 * within);
  return ((1 - b) * root - (1 - a)) / std::sqrt(a + b * root * root);
}

/// Chernoff's bound for the class that `few` have most in excess.
double class_surprise(Variable variable, std::span<const Row> few, std::span<const Row> rows) {
  const std::vector<double> own = class_tally(variable, few);
  std::vector<double> all = class_tally(variable, rows);
  all.resize(std::max(all.size(), own.size()));
  const auto count = static_cast<double>(few.size());
  double most = 0;
  for (std::size_t slot = 0; slot < own.size(); ++slot) {
    const double found = own[slot] / count;
    const double usual = std::max(all[slot], own[slot]) / static_cast<double>(rows.size());
    if (found <= usual) continue;
    const double rest = found < 1 ? (1 - found) * natural_log((1 - found) / (1 - usual)) : 0;
    // Any of 1 / usual such classes might have been the one.
    most = std::max(most, count * (found * natural_log(found / usual) + rest) + natural_log(usual));
  }
  return most;
}

}  // namespace

Variable Variable::of(const Column& column) {
  if (column.is_numeric()) return {.numbers = column.numbers};
  return {.codes = column.values.codes};
}

double Variable::operator[](Row row) const {
  if (codes.empty()) return numbers[row];
  return codes[row] < 0 ? std::numeric_limits<double>::quiet_NaN() : codes[row];
}

std::vector<Variable> target_variables(const Table& table, const Target& target) {
  if (target.task == Task::reconstruction) return {};
  if (target.task == Task::classification) return {{.codes = target.classes}};
  std::vector<Variable> targets;
  targets.reserve(target.columns.size());
  for (std::size_t at = 0; at < target.columns.size(); ++at) {
    targets.push_back(target.flags.empty()
                          ? Variable{.numbers = table.columns[target.columns[at]].numbers}
                          : Variable{.codes = target.flags[at]});
  }
  return targets;
}

Association associate(Variable key, Variable outcome, std::span<const Row> rows,
                      std::size_t least_rows) {
  std::vector<Row> present;
  std::vector<double> keys;
  for (const Row row : rows) {
    if (std::isnan(key[row])) continue;
    present.push_back(row);
    keys.push_back(key[row]);
  }
  std::vector<Row> sorted;
  std::vector<std::size_t> starts;
  for (const Row at : rising_order(keys)) {
    const bool is_full = starts.empty() || (sorted.size() - starts.back() >= least_rows &&
                                            keys[at] != key[sorted.back()]);
    if (is_full) starts.push_back(sorted.size());
    sorted.push_back(present[at]);
  }
  Association found{.groups = starts.size()};
  if (found.groups < 2) return found;
  starts.push_back(sorted.size());

  Squares squares(outcome, sorted, present);
  const double total = squares.between(0, sorted.size());
  // With under about five rows outside the commonest class, two of them may meet by chance.
  if (total < (squares.of_classes() ? 9 : 1e-6)) return found;
  double within = 0;
  double steps = 0;    // what joining each group with the last adds to their squares
  double weights = 0;  // what it would add, for each unit of variance between unordered groups
  double last = 0;
  for (std::size_t group = 0; group < found.groups; ++group) {
    const double own = squares.between(starts[group], starts[group + 1]);
    within += own;
    if (group > 0) {
      steps += squares.between(starts[group - 1], starts[group + 1]) - own - last;
      weights += 2 / (1 / static_cast<double>(starts[group] - starts[group - 1]) +
                      1 / static_cast<double>(starts[group + 1] - starts[group]));
    }
    last = own;
  }

  const auto free_between = static_cast<double>(found.groups - 1);
  const auto free_within = static_cast<double>(sorted.size() - found.groups);
  const double between = total - within;
  if (between <= 1e-9 * total) return found;
  found.autocorrelation = 1 - steps / between;
  if (free_within < 5) return found;
  const double variance = total / (free_between + free_within);
  const double noise = std::max(within / free_within, 1e-6 * variance);
  found.share = 1 - noise / variance;
  found.z = deviate_of_ratio(between / free_between / noise, free_between, free_within);
  if (found.share > 0) {
    found.roughness = (steps - free_between * noise) / (weights * (variance - noise));
  }
  return found;
}

double surprise(Variable variable, std::span<const Row> few, std::span<const Row> rows) {
  leave_to_full_binary();
  if (!variable.codes.empty()) return class_surprise(variable, few, rows);
  // Fisher's method: by chance, minus the logarithm of a rank has a mean of 1.
  const Ranks ranks(variable, rows, 4096);
  double low = 0;
  double high = 0;
  for (const Row row : few) {
    low -= natural_log(ranks.at_most(row));
    high -= natural_log(ranks.at_least(row));
  }
  const auto count = static_cast<double>(few.size());
  const double mean = std::max({low / count, high / count, 1.0});
  return count * (mean - 1 - natural_log(mean));
}

RowSample::RowSample(const Table& table, const Target& target, std::span<const Row> rows)
    : rows_(rows.begin(), rows.end()),
      targets_(target_variables(table, target)),
      least_rows_(std::clamp<std::size_t>(
          2'000'000 / std::max<std::size_t>(table.columns.size(), 1), 200, 3'000)) {
  constexpr std::size_t most_rows = 100'000;
  constexpr std::size_t most_targets = 8;
  // Not by the recipe's seed: a default should follow from the rows alone.
  Random(0).shuffle(std::span(rows_));
  rows_.resize(std::min(rows_.size(), most_rows));
  targets_.resize(std::min(targets_.size(), most_targets));
}

std::span<const Row> RowSample::rows_for(std::size_t distinct) const {
  const std::size_t wanted = least_rows_ * std::max<std::size_t>(distinct, 300) / 300;
  return rows().first(std::min(rows_.size(), wanted));
}

Association RowSample::with_target(Variable key, std::span<const Row> rows,
                                   std::size_t least_rows) const {
  Association best;
  double best_z = -std::numeric_limits<double>::infinity();
  for (const Variable target : targets_) {
    const Association one = associate(key, target, rows, least_rows);
    const double z =
        std::max(one.z, one.autocorrelation * std::sqrt(static_cast<double>(one.groups)));
    if (z <= best_z) continue;
    best = one;
    best_z = z;
  }
  return best;
}

bool RowSample::target_follows(Variable key, std::span<const Row> rows) const {
  // Keeping a useless input costs little, so one chance in a hundred will do.
  const std::size_t bins = std::clamp<std::size_t>(rows.size() / 16, 3, 10);
  return with_target(key, rows, (rows.size() + bins - 1) / bins).z > 2.3;
}

}  // namespace netling
