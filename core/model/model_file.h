#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "common/tensor.h"

namespace netling {

/// The newest version of model files that this build reads, and the one that it writes.
inline constexpr int model_file_version = 2;

/// What a model file holds. docs/model-file.md describes each part.
struct ModelFile {
  /// `recipe`, `encoder`, `labels`, `threshold` or `thresholds`, `temperature`, `familiarity`,
  /// `report`, `lineage`, those of Extras and, in a checkpoint, `training`.
  Json parts = Json::object();
  std::vector<Tensor> tensors;
};

/// Writes safetensors whose metadata holds the format, version, checksum and each part as JSON.
std::string write_model_file(ModelFile file);

/// Refuses a truncated, corrupt or foreign file with `bad-model`, and a newer one with
/// `newer-version`. The parts of an older one are brought up to this version.
ModelFile read_model_file(std::string_view bytes);

/// Calls `read`, which takes up a file's parts. Whatever it finds missing, of the wrong type or
/// unworkable is refused as a fault of the file.
void read_parts(const std::function<void()>& read);

}  // namespace netling
