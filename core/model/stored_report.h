#pragma once

#include "common/json.h"

// A report in a model file. A large confusion matrix is nearly all zeros, so it has only its other
// cells.
namespace netling {

Json pack_report(Json report);
/// Refuses cells that lie outside their matrix.
Json unpack_report(Json stored);

}  // namespace netling
