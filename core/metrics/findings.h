#pragma once

#include "metrics/report.h"

namespace netling {

/// Adds to a report what a reader must know to take its scores for what they are. `cases` is how
/// many separate cases the rows that it is judged on are worth.
void add_findings(Report& report, double cases);

}  // namespace netling
