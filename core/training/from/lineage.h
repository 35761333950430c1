#pragma once

#include <cstdint>
#include <vector>

#include "common/fields.h"

namespace netling {

class Training;

/// Rows that a model met together, and how they were split. It says nothing of any one of them.
struct Cohort {
  std::int64_t rows = 0;
  std::int64_t digest = 0;
  std::int64_t seed = 0;  ///< These three deal the split again.
  double validation = 0;
  double test = 0;
  std::int64_t check = 0;  ///< Tells whether that gave the same split.
  /// How many members each held out a part of its training rows.
  std::int64_t holders = 0;
  NETLING_FIELDS(rows, digest, seed, validation, test, check, holders)
};

/// What a model that goes on from this one needs to know of its past: the part `lineage` of a file.
struct Lineage {
  std::vector<Cohort> cohorts;
  /// Rows that it learnt from and that are in no cohort.
  std::int64_t untraced = 0;
  /// The most validation rows that a threshold or a temperature was chosen on.
  std::int64_t validated = 0;
  // Of the first model in the line, so that going on many times does not get ever gentler.
  double rate = 0;
  double epochs = 0;
  double rows = 0;
  NETLING_FIELDS(cohorts, untraced, validated, rate, epochs, rows)
};

/// The digest of fewer rows might be guessed, so they are in no cohort.
inline constexpr std::int64_t fewest_cohort_rows = 20;
/// Older ones become untraced.
inline constexpr std::size_t most_cohorts = 64;

/// Of the model in training.
Lineage lineage_of(Training& training);

}  // namespace netling
