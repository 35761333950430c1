#include "layers/augmentation.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "ops/augment.h"
#include "ops/noise.h"

namespace netling {
namespace {

ops::Augmentation read_augmentation(const Settings& settings) {
  return {settings["shift"].precise(), settings["crop"].precise(), settings["turn"].precise(),
          settings["flip"].flag()};
}

}  // namespace

Value augment_input(Graph& graph, Value pictures, const Settings& augmentation) {
  const Layout layout = graph.nodes[pictures].layout;
  const bool is_resolved = augmentation.has("shift");
  if ((is_resolved || augmentation.flag()) && !layout.shape.is_image) {
    augmentation.refuse({"is for a network that reads pictures, and this one does not."},
                        {"Remove augmentation."});
  }
  if (!is_resolved) return pictures;
  return graph.add(ops::augment(layout, read_augmentation(augmentation)), {pictures}, {});
}

Value add_input_noise(Graph& graph, Value inputs, const Settings& deviation) {
  if (deviation.precise() == 0) return inputs;
  const Layout layout = graph.nodes[inputs].layout;
  if (layout.shape.is_sequence()) {
    deviation.refuse({"is for pictures and tables, and not for sequences."}, {"Leave it out."});
  }
  return graph.add(ops::noise(layout, deviation.precise()), {inputs}, {});
}

std::vector<std::uint8_t> augmented_bytes(std::vector<std::uint8_t> pictures, Shape shape,
                                          const Settings& augmentation, std::uint64_t seed) {
  if (!augmentation.has("shift")) return pictures;
  const ops::Augmentation changes = read_augmentation(augmentation);
  const auto size = static_cast<std::size_t>(shape.size());
  std::vector<float> given(size);
  std::vector<float> changed(size);
  for (std::size_t place = 0; place < pictures.size() / size; ++place) {
    const std::span picture = std::span(pictures).subspan(place * size, size);
    std::ranges::copy(picture, given.begin());
    changes.apply(given, shape, ops::augmentation_random(seed, 0, static_cast<int>(place)),
                  changed);
    std::ranges::transform(changed, picture.begin(), [](float value) {
      return static_cast<std::uint8_t>(std::lround(value));
    });
  }
  return pictures;
}

}  // namespace netling
