#pragma once

#include "metrics/report.h"
#include "training/training.h"

namespace netling {

/// The report of a model as it is now.
Report make_report(Training& training);

}  // namespace netling
