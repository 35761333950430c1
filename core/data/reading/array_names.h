#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/reading/array_file.h"
#include "data/table.h"

namespace netling {

/// The elements of an array of text.
std::vector<std::string> texts_of(const ArrayFile& file);

/// Names the columns and classes of a table that was read from arrays. Names that do not fit it are
/// passed over.
void apply_names(Table& table, const ArrayNames& names);

}  // namespace netling
