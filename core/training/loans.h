#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "training/training.h"

// Without shared memory, the members of an ensemble train on several cores by being lent to copies
// of their run in other workers. A loan is bytes. Wherever a member trains, it takes the same
// steps.
namespace netling {

/// Lends the share of the members that falls to one of `workers`, or gives nothing if there are too
/// few. Their run does not train them until they are taken back or recalled.
std::string lend_members(Training& training, int workers);

/// In a copy of the run: trains a loan's members for about `seconds`, and gives the loan back.
std::string train_loan(Training& copy, std::string_view bytes, double seconds);

/// Passes over a loan that has been recalled.
void take_back(Training& training, std::string_view bytes);

}  // namespace netling
