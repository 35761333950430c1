#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "compute/thread_pool.h"
#include "data/encoding/fitted_base.h"
#include "graph/graph.h"
#include "model/base_settings.h"
#include "model/model_file.h"
#include "network/network.h"

// A pretrained base as a part of a model. Its frozen blocks belong to the encoder, and the unfrozen
// ones start each network.
namespace netling {

/// A base with its weights, and the resolved settings that name it.
struct OpenBase {
  BaseSettings settings;
  FeatureExtractor::Shared extractor;
  /// False if it is from a model file, which only says what its checksum is.
  bool is_verified = false;
};

/// From the publisher's safetensors file, or from a model file that holds a base. Refuses one that
/// is not what `wanted` names. With `is_checked`, its checksum is known to be the wanted one.
OpenBase open_base(std::string_view bytes, const BaseSettings& wanted,
                   std::shared_ptr<ThreadPool> pool, bool is_checked = false);

/// The base of the recipe in a model file, without reading its tensors. Null if it has none.
std::shared_ptr<const BaseSettings> stored_base_settings(std::string_view bytes);

/// All of a base that follows from its resolved settings alone.
FittedBase outline_base(const BaseSettings& settings);

/// Gives a network's unfrozen blocks their pretrained weights.
void start_unfrozen_blocks(const FittedBase& base, Network& network);

/// Adds to a model file what it holds of the encoder's base. Without `weights`, the base itself
/// has to come from elsewhere.
void store_base(const FittedBase& base, bool weights, ModelFile& file);

/// The reverse, for the encoder that was read from `file`. An `extractor` with the same key takes
/// the place of the file's weights.
Encoder restore_base(const Encoder& encoder, const BaseSettings& settings, const ModelFile& file,
                     std::shared_ptr<ThreadPool> pool, FeatureExtractor::Shared extractor = {});

/// The frozen blocks as a graph, for the exports.
Graph frozen_graph(const BaseSettings& settings);

/// The tensors of the standardisation that follows a base that is wholly frozen.
inline constexpr const char* feature_mean_name = "standardize.mean";
inline constexpr const char* feature_scale_name = "standardize.scale";

}  // namespace netling
