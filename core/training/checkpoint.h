#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "training/training.h"

// A checkpoint is a model file that also holds what its training needs to go on.
namespace netling {

std::string write_checkpoint(Training& training, bool with_base = true);

/// As Run::resume().
std::unique_ptr<Training> resume_checkpoint(const Dataset& data, std::string_view checkpoint,
                                            const Json& recipe, const RunOptions& options);

}  // namespace netling
