#include "bases/published_tensors.h"

#include <algorithm>

#include "common/error.h"
#include "graph/parameter.h"

namespace netling {
namespace {

std::string sizes_in_words(std::span<const int> shape) {
  constexpr std::size_t most = 6;
  if (shape.size() > most) return join({"of ", shape.size(), " axes"});
  std::string words;
  for (const int size : shape) words += join({words.empty() ? "" : ", ", size});
  return join({"[", words, "]"});
}

}  // namespace

const TensorBytes* PublishedTensors::find(std::string_view name) {
  const auto found = std::ranges::find(tensors_, name, &TensorBytes::name);
  if (found == tensors_.end()) return nullptr;
  is_taken_[found - tensors_.begin()] = true;
  return &*found;
}

std::vector<float> PublishedTensors::take(std::string_view name, const std::vector<int>& shape) {
  const TensorBytes* const tensor = find(name);
  if (tensor == nullptr) refuse({"it lacks the tensor ", name});
  if (tensor->shape != shape) {
    refuse({"its tensor ", name, " is ", sizes_in_words(tensor->shape), " and not ",
            sizes_in_words(shape)});
  }
  if (tensor->type != "F32") refuse({"its tensor ", name, " is not float32"});
  std::vector<float> values = tensor->floats();
  if (!all_finite(values)) refuse({"its tensor ", name, " holds a number that is not finite"});
  return values;
}

void PublishedTensors::pass_over(std::string_view name) { find(name); }

void PublishedTensors::require_all_taken() const {
  const auto left = std::ranges::find(is_taken_, false);
  if (left == is_taken_.end()) return;
  refuse({"it also has the tensor \"", tensors_[left - is_taken_.begin()].name, "\""});
}

void PublishedTensors::refuse(TextParts fault) const {
  netling::refuse(code::bad_model,
                  {"The weights file is not one of ", network_, ": ", join(fault), "."},
                  {"Give that network's own model.safetensors."});
}

}  // namespace netling
