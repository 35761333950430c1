#include "common/tensor.h"

#include <utility>

namespace netling {

std::vector<float> TensorBytes::floats() const {
  std::vector<float> values(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
  return values;
}

std::vector<Tensor> with_prefix(std::string_view prefix, std::vector<Tensor> tensors) {
  for (Tensor& tensor : tensors) tensor.name.insert(0, prefix);
  return tensors;
}

std::vector<Tensor> under_prefix(std::string_view prefix, std::span<const Tensor> tensors) {
  std::vector<Tensor> found;
  for (const Tensor& tensor : tensors) {
    if (tensor.name.starts_with(prefix)) found.emplace_back(tensor).name.erase(0, prefix.size());
  }
  return found;
}

void append(std::vector<Tensor>& tensors, std::vector<Tensor> more) {
  for (Tensor& tensor : more) tensors.push_back(std::move(tensor));
}

}  // namespace netling
