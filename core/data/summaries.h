#pragma once

#include <string_view>

#include "common/json.h"
#include "data/table.h"

namespace netling {

/// A `ColumnSummary` of bindings/types, for the column read as `type`. `reason` says why it is
/// not used, and is null when it is.
Json summarize_column(const Column& column, ColumnType type, const char* reason);

/// `{label, count}`.
Json summarize_class(std::string_view label, std::size_t count);

}  // namespace netling
