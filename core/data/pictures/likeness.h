#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "data/examples.h"

// How alike pictures are in their broad pattern of light and dark.
namespace netling {

/// A picture in 9 × 9 greys, without its brightness and contrast. At that size a shaking hand
/// changes little, and different photos still differ.
class Thumbnail {
 public:
  Thumbnail(std::span<const std::uint8_t> pixels, Shape shape);

  /// √(2 − 2 × correlation): 0 for the same pattern, and about 1.4 for unrelated ones.
  [[nodiscard]] float distance(const Thumbnail& other) const;

 private:
  static constexpr int side = 9;
  std::array<std::int16_t, std::size_t{side} * side> cells_{};
};

/// Two pictures, by their places in a list.
struct PictureLink {
  float distance = 0;
  Row one = 0;
  Row other = 0;

  auto operator<=>(const PictureLink&) const = default;
};

/// Links that join all the pictures, and that very likely include their minimum spanning tree. They
/// are a few for each picture.
std::vector<PictureLink> shortest_links(std::span<const Thumbnail> pictures);

}  // namespace netling
