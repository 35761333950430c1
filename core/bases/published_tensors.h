#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/tensor.h"
#include "common/text.h"

namespace netling {

/// The tensors of a file that is said to hold a certain network. It refuses what does not fit that.
class PublishedTensors {
 public:
  /// Both must outlive it.
  PublishedTensors(std::span<const TensorBytes> tensors, const char* network)
      : tensors_(tensors), network_(network), is_taken_(tensors.size()) {}

  /// A tensor's numbers, which are finite.
  std::vector<float> take(std::string_view name, const std::vector<int>& shape);
  /// Says that a tensor may be there, and is of no use.
  void pass_over(std::string_view name);

  /// A file with further tensors is of another network, whose features these weights would not
  /// give.
  void require_all_taken() const;
  [[noreturn]] void refuse(TextParts fault) const;

 private:
  const TensorBytes* find(std::string_view name);

  std::span<const TensorBytes> tensors_;
  const char* network_;
  std::vector<bool> is_taken_;
};

}  // namespace netling
