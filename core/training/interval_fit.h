#pragma once

#include <memory>
#include <optional>

#include "metrics/report.h"
#include "model/intervals.h"
#include "training/training.h"

namespace netling {

/// From the errors of each member on the rows that it held out, unless the model that it went on
/// from had far more. Null if there are none, or if the model predicts no numbers.
std::shared_ptr<const Intervals> fit_intervals(Training& training);

/// Gives a report the scores of the model's intervals, and a note if they cover too few test rows.
void report_intervals(Training& training, Report& report);

}  // namespace netling
