#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace netling {

/// The lines of a text report that name a model's data, target and network.
std::vector<std::string> subject_lines(const Model& model);

}  // namespace netling
