#pragma once

#include <cstdint>

#include "metrics/report.h"
#include "training/ensemble.h"

// What a report says of going on with more rows.
namespace netling {

/// If early stopping took every member back to the earlier model's weights.
void note_kept_start(Report& report, const Ensemble& ensemble);

void note_streamed(Report& report, std::int64_t rows);

}  // namespace netling
