#pragma once

#include <string>
#include <vector>

#include "common/text.h"

namespace netling::testing {

/// An npy file as NumPy writes it, of a `type` such as `<f4` and a `shape` such as `2, 3`.
template <class Element>
std::string npy_file(const char* type, const std::string& shape,
                     const std::vector<Element>& elements, bool fortran = false) {
  const std::string header =
      join({"{'descr': '", type, "', 'fortran_order': ", fortran ? "True" : "False", ", 'shape': (",
            shape, "), }\n"});
  return "\x93NUMPY\x01" + std::string{0, static_cast<char>(header.size()), 0} + header +
         std::string(reinterpret_cast<const char*>(elements.data()),
                     elements.size() * sizeof(Element));
}

}  // namespace netling::testing
