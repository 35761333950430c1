#pragma once

#include <string_view>

#include "data/table.h"

namespace netling {

/// True when a text starts as Weka's files do: with `@relation`, after any `%` remarks.
bool looks_like_arff(std::string_view text);

/// Reads ARFF, with dense or sparse rows, into typed columns. A nominal attribute is a category.
Table read_arff(std::string_view text, const ReadOptions& options);

}  // namespace netling
