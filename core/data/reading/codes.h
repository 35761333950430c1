#pragma once

#include <cstdint>

#include "data/reading/survey.h"

// Cells that can be read as numbers, but name things.
namespace netling {

/// True for a column of numbers whose spelling matters: `007`, or the versions `3.9` and `3.10`.
bool holds_codes(const Column& column, const Survey& survey);

enum class Likelihood : std::uint8_t { no, maybe, yes };

/// Whether a column with cells such as `1,3` lists the choices that were ticked, and has no decimal
/// commas.
Likelihood lists_choices(const Column& column);

/// True for a column of codes such as `EU` and `AS`, among which `NA` is one more.
/// `file_uses_na` says that `NA` marks missing numbers elsewhere in the file.
bool has_na_code(const Column& column, bool file_uses_na);

/// The usual missing marks, for such a column.
std::vector<std::string> marks_without_na();

}  // namespace netling
