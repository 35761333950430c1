#pragma once

#include <string>
#include <vector>

#include "common/json.h"

namespace netling {

/// Adds to `notes` what a reader must know to take a report's scores for what they are.
/// `cases` is how many separate cases the rows that it is judged on are worth.
void add_findings(const Json& report, double cases, std::vector<std::string>& notes);

}  // namespace netling
