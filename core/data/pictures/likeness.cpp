#include "data/pictures/likeness.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "common/random.h"
#include "data/pictures/scaling.h"

namespace netling {
namespace {

/// The length that a thumbnail's cells are scaled to.
constexpr float thumbnail_length = 4096;
/// In grey levels. Fainter patterns are noise, and are not scaled up as far.
constexpr float faintest_pattern = 3;

/// So many pictures are compared each with each.
constexpr std::size_t most_compared = 64;
/// How often more are divided afresh, so that neighbours which one division parts meet in another.
constexpr int divisions = 8;

/// Adds the minimum spanning tree of `some`, by Prim's algorithm.
void link_each_with_each(std::span<const Thumbnail> pictures, std::span<const Row> some,
                         std::vector<PictureLink>& links) {
  std::vector<PictureLink> waiting;
  for (const Row row : some.subspan(1)) {
    waiting.push_back({std::numeric_limits<float>::infinity(), row, row});
  }
  for (Row joined = some[0]; !waiting.empty(); waiting.pop_back()) {
    for (PictureLink& link : waiting) {
      const float distance = pictures[link.one].distance(pictures[joined]);
      if (distance < link.distance) link = {distance, link.one, joined};
    }
    std::swap(*std::ranges::min_element(waiting), waiting.back());
    links.push_back(waiting.back());
    joined = waiting.back().one;
  }
}

/// A random projection tree: halves `some` by which of two of them each is nearer to.
void link_in_halves(std::span<const Thumbnail> pictures, std::span<Row> some, Random& random,
                    std::vector<PictureLink>& links) {
  if (some.size() <= most_compared) {
    link_each_with_each(pictures, some, links);
    return;
  }
  const auto count = static_cast<std::uint32_t>(some.size());
  const Thumbnail& left = pictures[some[random.below(count)]];
  const Thumbnail& right = pictures[some[random.below(count)]];
  std::vector<std::pair<float, Row>> order;
  order.reserve(count);
  for (const Row row : some) {
    order.emplace_back(pictures[row].distance(left) - pictures[row].distance(right), row);
  }
  std::ranges::sort(order);
  std::ranges::transform(order, some.begin(), &std::pair<float, Row>::second);
  // The halves overlap by one picture, which keeps all of them joined.
  const Row middle = some[count / 2];
  link_in_halves(pictures, some.first(count / 2 + 1), random, links);
  std::swap(*std::ranges::find(some, middle), some[count / 2]);
  link_in_halves(pictures, some.subspan(count / 2), random, links);
}

}  // namespace

Thumbnail::Thumbnail(std::span<const std::uint8_t> pixels, Shape shape) {
  std::array<std::uint8_t, std::size_t{side} * side> greys{};
  scale_picture(pixels, shape, greys, Shape::image(side, side, 1), Fit::stretch);
  const auto count = static_cast<float>(greys.size());
  const float mean = std::accumulate(greys.begin(), greys.end(), 0.0F) / count;
  float squares = count * faintest_pattern * faintest_pattern;
  for (const float grey : greys) squares += (grey - mean) * (grey - mean);
  const float factor = thumbnail_length / std::sqrt(squares);
  std::ranges::transform(greys, cells_.begin(), [&](float grey) {
    return static_cast<std::int16_t>((grey - mean) * factor);
  });
}

float Thumbnail::distance(const Thumbnail& other) const {
  std::int32_t squares = 0;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    const auto difference = static_cast<std::int16_t>(cells_[cell] - other.cells_[cell]);
    squares += difference * difference;
  }
  return std::sqrt(static_cast<float>(squares)) / thumbnail_length;
}

std::vector<PictureLink> shortest_links(std::span<const Thumbnail> pictures) {
  std::vector<PictureLink> links;
  std::vector<Row> all(pictures.size());
  std::iota(all.begin(), all.end(), Row{0});
  Random random(0);
  const int rounds = all.empty() ? 0 : all.size() <= most_compared ? 1 : divisions;
  for (int round = 0; round < rounds; ++round) link_in_halves(pictures, all, random, links);
  return links;
}

}  // namespace netling
