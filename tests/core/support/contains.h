#pragma once

// doctest 2.4, which Debian 12 has, cannot compare a std::string with Contains.
// cmake/tests.cmake includes this in every test there.

#include <concepts>
#include <string>

namespace doctest {

class Contains;

template <std::same_as<Contains> Wanted>
bool operator==(const std::string& text, const Wanted& wanted) {
  return wanted.checkWith(text.c_str());
}

}  // namespace doctest
