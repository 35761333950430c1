#pragma once

#include <string>

#include "common/json.h"

namespace netling {

/// The part of a report to judge a model by: the test rows, or else the best that there are.
const char* judged_part(const Json& report);

/// A report (`Report` in bindings/types) as text for a terminal: the scores of each part beside
/// the baseline, the classes, the confusion matrix and the notes.
std::string summarise_report(const Json& report);

}  // namespace netling
