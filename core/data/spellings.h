#pragma once

#include <string_view>

// Cells that mean something other than their text, as lists for is_one_of(). The exports, which
// read cells without the core, are given these too.
namespace netling::spellings {

/// Missing in any column, as a blank is. is_missing() takes each to be at most four bytes long, and
/// those that start with a letter to start with an n.
inline constexpr std::string_view missing =
    "NA na N/A n/a N.A. n.a. NaN nan NAN NaT null NULL Null ? #N/A <NA> \\N";

/// Missing among numbers and dates as well. is_placeholder() takes the same for granted.
inline constexpr std::string_view placeholders = "- -- --- – — . .. None none NONE nil";

/// As category_key() gives them. They are alike in a column that has nothing else.
inline constexpr std::string_view yes = "1 y yes t true ja wahr oui vrai si si\u0301 sim";
inline constexpr std::string_view no = "0 n no f false nein nee falsch non faux nao na\u0303o";

}  // namespace netling::spellings
