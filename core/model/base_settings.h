#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/fields.h"

namespace netling {

/// A base that Netling offers, as its publisher has it on the Hugging Face hub.
struct PublishedBase {
  /// What a recipe may call it.
  std::string alias;
  /// Its repository.
  std::string name;
  /// The commit whose model.safetensors has this checksum and size.
  std::string revision;
  std::string sha256;
  double bytes = 0;
  /// Of the square pictures that it is given.
  int side = 0;
  /// Features of length 1 that lie within this squared distance are always of like pictures.
  float least_radius = 0;
  NETLING_FIELDS(alias, name, revision, sha256, bytes)
};

/// A recipe's `base`. It is resolved once it has a name and a checksum, and no file.
struct BaseSettings {
  std::optional<std::string> name;
  std::optional<std::string> sha256;
  std::optional<std::string> file;
  int unfreeze = 0;
  NETLING_FIELDS(name, sha256, file, unfreeze)

  /// Of the features that it gives. Refuses one whose file has still to be opened.
  [[nodiscard]] std::string key() const;
};

/// By its alias or its name, or null.
const PublishedBase* find_published_base(std::string_view name);

/// From a recipe's checked `base`, with its real name. Null for `none`.
std::shared_ptr<const BaseSettings> read_base_settings(const Json& checked);
Json write_base_settings(const BaseSettings& settings);

}  // namespace netling
