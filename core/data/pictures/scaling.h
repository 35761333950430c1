#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "data/pictures/frame.h"

// Bicubic scaling with antialiasing. It works in whole numbers, and gives the same bytes as
// Pillow's ImageOps.fit, ImageOps.pad and Image.resize do.
namespace netling {

/// A decoded picture, which is read a few rows at a time so that a large one is never copied whole.
struct PictureRows {
  PictureSize size;
  int channels = 3;  ///< Grey, or red, green and blue. With 4, what is transparent becomes white.
  /// Gives [row][column][channel] of `count` rows. They last until the next call.
  std::function<std::span<const std::uint8_t>(int first, int count)> read;
};

/// Writes the frame.shape.size() bytes of `to`, which is grey or in colour.
void scale_picture(const PictureRows& from, std::span<std::uint8_t> to, Frame frame);

/// The same for a picture in memory.
void scale_picture(std::span<const std::uint8_t> from, Shape from_shape, std::span<std::uint8_t> to,
                   Shape to_shape, Fit fit = Fit::crop);

}  // namespace netling
