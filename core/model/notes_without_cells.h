#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace netling {

/// The notes of a model's report, with "…" for everything that they quote but the names of columns,
/// classes and settings.
std::vector<std::string> notes_without_cells(const Model& model);

}  // namespace netling
