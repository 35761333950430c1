#pragma once

// Telling prose, code and lists from tables, and from one another.

#include <string_view>

#include "data/read_options.h"

namespace netling {

/// Whether a file is a text and no table: because `options` say so, or else by its start. What
/// could be either is a table.
bool is_read_as_text(std::string_view bytes, const ReadOptions& options);

/// Whether a text's lines are items such as names, and not running text. Its lines end in "\n".
bool looks_like_list(std::string_view text);

}  // namespace netling
