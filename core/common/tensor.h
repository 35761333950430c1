#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netling {

/// Numbers as files and the API hold them: float32, row-major, in PyTorch's layout.
struct Tensor {
  std::string name;  ///< As in a `state_dict`: `layers.0.weight`, by the recipe's layer index.
  std::vector<int> shape;
  std::vector<float> values;
};

/// A tensor of any type, where it lies in a file that must outlive it.
struct TensorBytes {
  std::string name;
  std::string type;  ///< As safetensors names it: `F32`.
  std::vector<int> shape;
  std::string_view bytes;

  /// For the type `F32`.
  [[nodiscard]] std::vector<float> floats() const;
};

std::vector<Tensor> with_prefix(std::string_view prefix, std::vector<Tensor> tensors);
/// Those whose names start with `prefix`, without it.
std::vector<Tensor> under_prefix(std::string_view prefix, std::span<const Tensor> tensors);
void append(std::vector<Tensor>& tensors, std::vector<Tensor> more);

}  // namespace netling
