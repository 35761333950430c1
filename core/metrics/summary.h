#pragma once

#include <string>

#include "metrics/report.h"

namespace netling {

/// A report as text for a terminal: the scores of each part beside the baseline, the classes, the
/// confusion matrix and the notes.
std::string summarise_report(const Report& report);

}  // namespace netling
