#pragma once

#include <vector>

#include "training/setup.h"

namespace netling {

/// The rows that one member learns from, and those that it is stopped on.
struct MemberRows {
  std::vector<Row> train;
  std::vector<Row> held_out;
};

/// The first members hold out the validation rows, and every validation score is of their average.
/// Each of the others learns from those rows too, and holds out its own part of the training rows.
struct EnsembleRows {
  std::vector<MemberRows> members;
  int validated = 1;  ///< How many are of the first kind.
};

/// For a recipe of several members.
EnsembleRows deal_members(const Setup& setup, const Recipe& recipe);

}  // namespace netling
