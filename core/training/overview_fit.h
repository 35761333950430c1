#pragma once

#include "metrics/report.h"
#include "model/overview.h"
#include "training/training.h"

namespace netling {

/// Of a model as it is now, which `report` is of.
Overview make_overview(Training& training, const Report& report);

}  // namespace netling
