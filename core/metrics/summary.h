#pragma once

#include <span>
#include <string>

#include "metrics/report.h"

namespace netling {

/// A report as text for a terminal: the scores of each part beside the baseline, the classes, the
/// confusion matrix and the notes. The lines of `subject` follow the first.
std::string summarise_report(const Report& report, std::span<const std::string> subject = {});

}  // namespace netling
