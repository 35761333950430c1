#include "training/member_rows.h"

#include <algorithm>

#include "common/error.h"
#include "training/from/continuation.h"

namespace netling {
namespace {

/// Seven parts are each as large as the validation rows of the default split. Smaller ones would
/// stop their members by chance, so further members hold out the same parts again.
constexpr int part_count = 7;

std::vector<Row> merged(const std::vector<Row>& some, const std::vector<Row>& others) {
  std::vector<Row> all(some.size() + others.size());
  std::ranges::merge(some, others, all.begin());
  return all;
}

/// Calibrating an average takes an average, so there are two where there can be.
int count_validated(const Setup& setup, int members) {
  if (setup.split.validation.empty()) return 0;
  return members == 2 ? 1 : std::max(2, (members + 2) / 3);
}

}  // namespace

EnsembleRows deal_members(const Setup& setup, const Recipe& recipe) {
  const Split& split = setup.split;
  EnsembleRows dealt{std::vector(recipe.members, MemberRows{split.train, split.validation}),
                     recipe.members};
  // A member that learnt from the latest rows would have no later ones to be stopped on.
  if (setup.problem.is_forecast()) return dealt;

  const int validated = count_validated(setup, recipe.members);
  const int others = recipe.members - validated;
  std::vector<Split> parts{{split.train, {}, {}}};
  try {
    if (recipe.early_stopping) {
      parts = setup.continuation ? setup.continuation->member_parts(others, part_count)
                                 : setup.problem.folds_of(split.train, part_count);
    }
  } catch (const Error&) {
    return dealt;  // there are fewer rows or groups than parts
  }
  dealt.validated = validated;
  for (int other = 0; other < others; ++other) {
    const Split& part = parts[other % parts.size()];
    dealt.members[validated + other] = {merged(part.train, split.validation), part.test};
  }
  return dealt;
}

}  // namespace netling
