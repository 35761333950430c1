#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "data/problem/target.h"

// Whether two columns go together. The defaults ask this before they drop, clip or merge anything.
namespace netling {

/// In float32, whose logarithm the binary already has: float64's would add 2 KB to every embed.
inline double natural_log(double number) { return std::log(static_cast<float>(number)); }

/// A view of one column, as numbers or as classes. It owns nothing.
struct Variable {
  std::span<const double> numbers{};
  std::span<const std::int32_t> codes{};

  static Variable of(const Column& column);
  /// The number or the code, and NaN where it is missing.
  [[nodiscard]] double operator[](Row row) const;
};

/// The classes, or each of the targets.
std::vector<Variable> target_variables(const Table& table, const Target& target);

/// An analysis of variance: how an outcome differs between the groups of rows that share a key.
/// Numbers count by their ranks, so that no single one decides, and classes by Gini's impurity.
struct Association {
  std::size_t groups = 0;
  double share = 0;  ///< Of the outcome's variance, what the groups explain: about 0 by chance.
  double z = 0;      ///< How many standard deviations that is beyond chance.
  /// How much neighbouring groups differ beyond their noise: about 0 when the key is a quantity
  /// that the outcome follows, and about 1 when its order means nothing.
  double roughness = 0;
  /// Between the means of neighbouring groups, which may be single rows.
  double autocorrelation = 0;

  /// Chance gives this for about one column in 30,000, and it is large enough to matter.
  [[nodiscard]] bool is_clear() const { return z > 4 && share > 0.02; }
  /// The groups differ clearly, and in no order.
  [[nodiscard]] bool is_unordered() const { return is_clear() && roughness > 0.5; }
};

/// `rows` are in random order. Neighbouring keys are joined until a group has `least_rows`.
Association associate(Variable key, Variable outcome, std::span<const Row> rows,
                      std::size_t least_rows = 1);

/// How unlike all of `rows`, which are in random order, `few` of them are in `variable`. It is
/// minus the logarithm of a bound on the probability of that by chance.
double surprise(Variable variable, std::span<const Row> few, std::span<const Row> rows);

/// Rows in random order, with their targets.
class RowSample {
 public:
  /// `table` and `target` outlive it, unless only its rows are used.
  RowSample(const Table& table, const Target& target, std::span<const Row> rows);

  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  /// As many as it takes to judge a column of `distinct` values, and fewer in a wide table.
  [[nodiscard]] std::span<const Row> rows_for(std::size_t distinct) const;
  /// The first few, of several.
  [[nodiscard]] std::span<const Variable> targets() const { return targets_; }
  /// With the target that goes most clearly with `key`, over rows_for(`distinct`).
  [[nodiscard]] Association with_target(Variable key, std::size_t distinct) const {
    return with_target(key, rows_for(distinct));
  }
  [[nodiscard]] Association with_target(Variable key, std::span<const Row> rows,
                                        std::size_t least_rows = 1) const;
  /// Whether the target changes along `key`, a quantity whose values need not repeat.
  [[nodiscard]] bool target_follows(Variable key, std::span<const Row> rows) const;

 private:
  std::vector<Row> rows_;
  std::vector<Variable> targets_;
  std::size_t least_rows_;
};

}  // namespace netling
