#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/tensor.h"
#include "data/examples.h"

namespace netling {

/// The frozen blocks of a pretrained base, which turn pictures into features. Any thread may call
/// it.
class FeatureExtractor {
 public:
  using Shared = std::shared_ptr<const FeatureExtractor>;

  virtual ~FeatureExtractor() = default;

  /// Equal for those that give the same features.
  [[nodiscard]] virtual std::string key() const = 0;
  [[nodiscard]] virtual Shape input() const = 0;
  [[nodiscard]] virtual Shape output() const = 0;
  /// How many pictures keep its threads busy.
  [[nodiscard]] virtual int batch_size() const = 0;
  /// From [picture][input()] to [picture][output()].
  virtual void run(std::span<const std::uint8_t> pictures, std::span<float> features) const = 0;
  /// Of all the base's blocks, as they were published.
  [[nodiscard]] virtual const std::vector<Tensor>& tensors() const = 0;
};

}  // namespace netling
