#pragma once

// A publisher's safetensors file, which may hold anything. Both functions refuse with `bad-model`.

#include <string_view>

#include "bases/base.h"
#include "model/safetensors.h"

namespace netling {

/// Reads only the file's header.
inline const BaseType& recognise_base(std::string_view bytes) {
  return recognise_base(list_safetensors(bytes), base_types());
}

/// For pictures of `side` × `side`.
inline Base read_base(std::string_view bytes, int side) {
  const std::vector<TensorBytes> tensors = list_safetensors(bytes);
  return fold_base(recognise_base(tensors, base_types()), side, tensors);
}

}  // namespace netling
