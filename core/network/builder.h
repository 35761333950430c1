#pragma once

#include <memory>
#include <string>
#include <vector>

#include "network/layer.h"
#include "network/registry.h"
#include "network/settings.h"

namespace netling {

class Builder;

/// One row of the table of layers, from which the recipe's schema and the studio's menus follow.
struct LayerType {
  const char* name;
  /// The JSON Schema of its own settings, without `type`.
  const char* schema;
  /// Appends its stages, given its resolved settings.
  void (*build)(Builder& builder, const Settings& settings);
  /// Whether it also takes `init`, `weights` and `biases`.
  bool has_weights = false;
  /// Whether it also takes `activation`, whose stage is appended for it.
  bool has_activation = false;
};

/// The table of layers.
std::span<const LayerType* const> layer_types();

using Layers = std::vector<std::unique_ptr<Layer>>;

/// Turns a recipe's layers into stages, checking that they fit. It allocates no buffers.
class Builder {
 public:
  /// With `may_merge`, a layer may join the stage before it, whose own output is then never stored.
  Builder(Shape input, const Registry& registry, bool may_merge);

  /// Appends the recipe's layer number `index`.
  void build(const Settings& settings, int index);

  /// What the stages so far give.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Registry& registry() const { return registry_; }

  void add(std::unique_ptr<Layer> layer);
  /// Takes the same numbers in another shape, without moving them.
  void reshape(Layout layout) { layout_ = layout; }

  [[nodiscard]] bool may_merge() const { return may_merge_; }
  [[nodiscard]] bool has_merged() const { return has_merged_; }
  /// Says that a layer has joined the stages so far, which now give `layout`.
  void merged(Layout layout) {
    layout_ = layout;
    has_merged_ = true;
  }

  /// Refuses unless the stages so far give an image of at least `side` × `side`.
  void require_image(const Settings& settings, int side) const;
  /// Refuses a shape whose examples would be too large.
  static void require_room(const Settings& settings, Shape shape);

  Layers layers;

 private:
  const Registry& registry_;
  Layout layout_;
  bool may_merge_;
  bool has_merged_ = false;
  int index_ = 0;
  std::string source_ = "the data";  // of layout_, for messages
  std::string advice_ = "Use dense layers, or give images.";
};

}  // namespace netling
