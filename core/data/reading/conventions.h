#pragma once

#include <span>

#include "data/reading/survey.h"

namespace netling {

/// Gives each number and date column its convention: by the options, by its own cells, or by the
/// rest of the file, in that order. Where none decides, the column is left in doubt. `separator`
/// is the file's, or 0 for JSON.
void settle_conventions(Table& table, std::span<const Survey> surveys, char separator);

}  // namespace netling
