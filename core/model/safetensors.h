#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "common/tensor.h"

namespace netling {

/// The contents of a safetensors file whose tensors are all float32.
struct Safetensors {
  Json metadata = Json::object();  ///< Every value is a string.
  std::vector<Tensor> tensors;
};

std::string write_safetensors(const Safetensors& file);

/// Reads the metadata alone, so that a file's version can be judged before its tensors are.
Json read_safetensors_metadata(std::string_view bytes);

/// Refuses with `bad-model` a file that is cut short or does not add up. It allocates no more
/// than the file's size for tensors.
Safetensors read_safetensors(std::string_view bytes);

/// The tensors of a weights file from elsewhere, which may have any type. It refuses as that does.
std::vector<TensorBytes> list_safetensors(std::string_view bytes);

}  // namespace netling
