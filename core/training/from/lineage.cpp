#include "training/from/lineage.h"

#include <algorithm>

#include "data/row_hashes.h"
#include "training/from/continuation.h"
#include "training/training.h"

namespace netling {
namespace {

/// Whether the run's split has the rows where `dealt` has them.
bool keeps_parts(const Split& dealt, const Split& split) {
  return std::ranges::includes(split.train, dealt.train) &&
         std::ranges::includes(split.validation, dealt.validation) &&
         std::ranges::includes(split.test, dealt.test);
}

/// How many members hold out a part of the training rows.
int count_holders(const EnsembleRows& rows) {
  const auto others = std::span(rows.members).subspan(rows.validated);
  const auto holds = [](const MemberRows& own) { return !own.held_out.empty(); };
  return std::ranges::any_of(others, holds) ? static_cast<int>(others.size()) : 0;
}

/// Adds the cohorts of the run's own data, or brings them up to date.
void record_cohorts(Training& training, Lineage& lineage) {
  const TrainingData& data = training.data();
  const Setup& setup = data.setup;
  const std::vector<std::uint64_t> hashes = hash_rows(data.source, data.encoded);
  const std::vector<CohortRows> first{
      {new_cohort(setup.problem), {}, setup.problem.rows(), setup.split}};
  const int holders = count_holders(training.ensemble().rows());
  for (const CohortRows& own : setup.continuation ? setup.continuation->cohorts : first) {
    if (std::ssize(own.rows) < fewest_cohort_rows) {
      lineage.untraced += std::ssize(own.rows);
      continue;
    }
    Cohort cohort = own.cohort;
    cohort.rows = std::ssize(own.rows);
    cohort.digest = digest_of(hashes, own.rows);
    cohort.holders = own.may_be_held_by(holders) ? holders : 0;
    cohort.check = check_of(hashes, own.dealt);
    if (!keeps_parts(own.dealt, setup.split)) {
      cohort.validation = cohort.test = 0;
      cohort.holders = 0;
      cohort.check = check_of(hashes, {});
    }
    (own.place ? lineage.cohorts[*own.place] : lineage.cohorts.emplace_back()) = cohort;
  }
}

}  // namespace

Lineage lineage_of(Training& training) {
  const TrainingData& data = training.data();
  const Split& split = data.setup.split;
  Lineage lineage;
  if (data.options.from) {
    lineage = data.options.from->lineage;
    // A rate means something only for its own kind of optimiser.
    const OptimizerSettings& optimizer = training.recipe().optimizer;
    if (data.options.from->recipe["optimizer"]["type"] != optimizer.type)
      lineage.rate = optimizer.learning_rate;
  } else {
    lineage.rate = training.recipe().optimizer.learning_rate;
    lineage.epochs = training.recipe().epochs;
    lineage.rows = static_cast<double>(split.train.size());
    if (const auto windows = training.recipe().windows)
      lineage.rows = std::min(lineage.rows, *windows);
  }
  lineage.validated = std::max<std::int64_t>(lineage.validated, std::ssize(split.validation));
  lineage.untraced += training.departures().streamed;
  if (data.encoded.answered.empty()) {
    lineage.untraced += std::ssize(split.train);
  } else {
    record_cohorts(training, lineage);
  }
  if (lineage.cohorts.size() > most_cohorts) {
    lineage.untraced += lineage.cohorts.front().rows;
    lineage.cohorts.erase(lineage.cohorts.begin());
  }
  return lineage;
}

}  // namespace netling
