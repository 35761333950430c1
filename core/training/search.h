#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/report.h"
#include "training/training.h"

// A search over learning rates and layer sizes. Each trial is an ordinary run, so it can be sliced
// and can train in a worker or thread of its own.
namespace netling {

/// One recipe of a search, and how it did.
struct Trial {
  RecipeJson recipe;
  Scores validation;
  NETLING_FIELDS(recipe, validation)
};

/// A recipe that a search may try.
struct Variant {
  RecipeJson recipe;
  double rate = 0;
  /// Whether its layers are the smallest that are tried.
  bool is_smallest = false;
  NETLING_FIELDS(recipe, rate, is_smallest)
};

/// While `next` lists variants, train each and give the results to `continueSearch`.
struct Search {
  std::vector<Variant> next;
  /// The most that are still to train, those included.
  double left = 0;
  /// Best first.
  std::vector<Trial> trials;
  /// What a second round chooses from.
  std::vector<Variant> reserve;
  NETLING_FIELDS(next, left, trials, reserve)
};

/// A variant's validation scores, or else the message with which it diverged.
struct TrialResult {
  std::optional<Scores> validation;
  std::optional<std::string> divergence;
  NETLING_FIELDS(validation, divergence)
};

/// Around the recipe of a run, which ends its choice among candidates for that.
Search begin_search(Training& training);

/// Of a variant that has been trained to its end.
TrialResult trial_result(Training& training);

/// Variants that diverged are left out, as a rate that is too high is one of the things that a
/// search finds out. The search is refused if no other remains.
Search continue_search(Search search, const std::vector<TrialResult>& results);

}  // namespace netling
