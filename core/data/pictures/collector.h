#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/pictures/scaling.h"

namespace netling {

/// Makes a data set of pictures of any sizes. They may arrive in any order, and each is scaled as
/// it does, so memory is taken only for the results.
class PictureCollector {
 public:
  /// With `may_be_grey`, pictures that all prove grey get one channel.
  PictureCollector(Frame frame, std::size_t count, bool may_be_grey);

  void add(std::size_t place, const PictureRows& picture);

  /// Leaves out the places that got no picture. `labels` and `files` are those of the others, or
  /// empty.
  Dataset finish(std::span<const std::string> labels, std::vector<std::string> files) &&;

 private:
  Frame frame_;
  bool is_grey_;
  std::vector<std::uint8_t> pixels_;
  std::vector<bool> added_;
};

}  // namespace netling
