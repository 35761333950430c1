#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "training/from/starting_point.h"
#include "training/setup.h"

namespace netling {

/// A cohort among the rows of a run: one that the earlier model met, or all the new rows.
struct CohortRows {
  Cohort cohort;
  std::optional<std::size_t> place;  ///< In the earlier model's lineage.
  std::vector<Row> rows;
  Split dealt;

  /// Whether, of so many members, each can hold out a part that it has never learnt from.
  [[nodiscard]] bool may_be_held_by(int holders) const {
    return !place || cohort.holders == holders;
  }
};

/// What data means for a run that goes on from an earlier model. The rows that this model met keep
/// the parts that they had, so none that it learnt from is held out.
struct Continuation {
  Problem problem;
  Split split{};
  std::vector<CohortRows> cohorts{};
  /// The share of this data among all the rows that the model will have met.
  double share = 1;
  std::vector<std::string> notes{};

  /// The training rows in so many `parts`, each the `test` of one split, for `holders` members to
  /// hold out in turn.
  [[nodiscard]] std::vector<Split> member_parts(int holders, int parts) const;
};

/// `recipe` is checked, and `options.from` is set.
std::shared_ptr<const Continuation> continue_on(const Dataset& data, const Json& recipe,
                                                const RunOptions& options);

/// How a problem deals new rows.
Cohort new_cohort(const Problem& problem);
/// A Cohort's `check`. It has few bits, as it may be of few rows.
std::int64_t check_of(std::span<const std::uint64_t> hashes, const Split& split);

}  // namespace netling
