#include "training/picture_traits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <vector>

#include "compute/distances.h"
#include "training/sampling.h"

// The thresholds separate MNIST, Fashion-MNIST, CIFAR-10, photos, and the made-up pictures of the
// tests.
namespace netling {
namespace {

/// A picture in grey, at no more than 32 pixels a side.
class Thumbnail {
 public:
  Thumbnail(const Examples& pictures, Row row)
      : height_(std::min(pictures.shape.height, 32)),
        width_(std::min(pictures.shape.width, 32)),
        grey_(static_cast<std::size_t>(height_) * width_) {
    const Shape shape = pictures.shape;
    const std::size_t first = std::size_t{row} * shape.size();
    for (int y = 0; y < height_; ++y) {
      const std::size_t line = (2 * y + 1) * shape.height / (2 * height_) * shape.width;
      for (int x = 0; x < width_; ++x) {
        // The right half is sampled as the left one's mirror image, so that neither is favoured.
        const int from_edge = (2 * std::min(x, width_ - 1 - x) + 1) * shape.width / (2 * width_);
        const int column = 2 * x < width_ ? from_edge : shape.width - 1 - from_edge;
        for (int channel = 0; channel < shape.channels; ++channel) {
          grey_[y * width_ + x] += pictures[first + (line + column) * shape.channels + channel];
        }
      }
    }
    const auto [least, most] = std::ranges::minmax(grey_);
    for (float& grey : grey_) grey = most > least ? (grey - least) / (most - least) : 0;
  }

  /// The correlation of each pixel with the next ones across and down.
  [[nodiscard]] double smoothness() const {
    const double mean = std::accumulate(grey_.begin(), grey_.end(), 0.0) / std::ssize(grey_);
    double products = 0;
    double squares = 0;
    for (int y = 1; y < height_; ++y) {
      for (int x = 1; x < width_; ++x) {
        products += (at(y, x) - mean) * (at(y - 1, x) + at(y, x - 1) - 2 * mean) / 2;
        squares += (at(y, x) - mean) * (at(y, x) - mean);
      }
    }
    return squares > 0 ? products / squares : 0;
  }

  /// The share of its pixels that are nearly its lightest, or nearly its darkest if those are more.
  [[nodiscard]] double blank_share() const {
    const auto dark = std::ranges::count_if(grey_, [](float grey) { return grey < 0.05F; });
    const auto light = std::ranges::count_if(grey_, [](float grey) { return grey > 0.95F; });
    return static_cast<double>(std::max(dark, light)) / static_cast<double>(grey_.size());
  }

  /// At half the size, after these changes.
  [[nodiscard]] std::vector<float> blurred(const ops::Augmentation& changes, Random random) const {
    std::vector<float> changed(grey_.size());
    changes.apply(grey_, Shape::image(height_, width_, 1), random, changed);
    const int across = (width_ + 1) / 2;
    std::vector<float> sums(static_cast<std::size_t>(across) * ((height_ + 1) / 2));
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) sums[y / 2 * across + x / 2] += changed[y * width_ + x];
    }
    return sums;
  }

  static constexpr int cells = 4;
  static constexpr int patterns = 256;
  using Measures = std::array<float, cells * cells + 2 * patterns>;

  /// What mirroring changes: the brightness of each cell of a grid, and how often each pattern of
  /// lighter neighbours occurs, at two distances. The patterns find a shape wherever it lies.
  [[nodiscard]] Measures asymmetry() const {
    Measures change{};
    for (const int sign : {1, -1}) {
      const auto seen = [&](int y, int x) { return at(y, sign > 0 ? x : width_ - 1 - x); };
      for (int y = 0; y < height_; ++y) {
        for (int x = 0; x < width_; ++x) {
          // In whole steps, so that a symmetric picture leaves no rounding error.
          change[y * cells / height_ * cells + x * cells / width_] +=
              static_cast<float>(sign) * std::floor(16 * seen(y, x));
          for (const int reach : {1, 2}) {
            if (std::min({y, x, height_ - 1 - y, width_ - 1 - x}) < reach) continue;
            int pattern = 0;
            for (const int place : {0, 1, 2, 3, 5, 6, 7, 8}) {
              const float other = seen(y + (place / 3 - 1) * reach, x + (place % 3 - 1) * reach);
              pattern = 2 * pattern + static_cast<int>(other > seen(y, x) + 0.15F);
            }
            change[cells * cells + (reach - 1) * patterns + pattern] += static_cast<float>(sign);
          }
        }
      }
    }
    return change;
  }

 private:
  [[nodiscard]] float at(int y, int x) const { return grey_[y * width_ + x]; }

  int height_;
  int width_;
  std::vector<float> grey_;  // from 0 to 1
};

/// A sign test of each measure, over the pictures of one class.
class Leaning {
 public:
  void add(const Thumbnail::Measures& change) {
    ++count_;
    for (std::size_t at = 0; at < change.size(); ++at) {
      if (change[at] != 0) ++(change[at] > 0 ? rises_ : falls_)[at];
    }
  }

  /// Whether a measure changes one way more often than chance allows, or in a few pictures always.
  [[nodiscard]] bool is_clear() const {
    const double limit = std::min(4.5, 0.9 * std::sqrt(count_));
    for (std::size_t at = 0; at < rises_.size(); ++at) {
      const int changes = rises_[at] + falls_[at];
      if (std::abs(rises_[at] - falls_[at]) > limit * std::sqrt(changes)) return true;
    }
    return false;
  }

 private:
  int count_ = 0;
  Thumbnail::Measures rises_{};
  Thumbnail::Measures falls_{};
};

/// Judges a change by the classes of the nearest pictures, before and after it.
class PictureNeighbours {
 public:
  PictureNeighbours(const Examples& pictures, std::span<const std::int32_t> classes,
                    std::span<const Row> rows) {
    for (const Row row : rows) {
      plain_.push_back(pictures_.emplace_back(pictures, row).blurred({}, Random(0)));
      classes_.push_back(classes[row]);
    }
    for (std::size_t at = 0; at < rows.size(); ++at) before_.push_back(nearest(plain_[at], at));
  }

  /// The share of pictures whose nearest is of another class.
  [[nodiscard]] double error() const {
    const auto wrong =
        std::ranges::count_if(before_, [](Gaps gaps) { return gaps.other < gaps.own; });
    return static_cast<double>(wrong) / static_cast<double>(before_.size());
  }

  /// Whether it takes many pictures most of the way to another class. Any change takes a digit away
  /// from its own, and chance alone misplaces as many as are misplaced unchanged.
  [[nodiscard]] bool confuses(const ops::Augmentation& change) const {
    constexpr int draws = 2;
    int excess = 0;
    for (std::size_t at = 0; at < plain_.size(); ++at) {
      for (int draw = 0; draw < draws; ++draw) {
        const Random random = ops::augmentation_random(0, draw, static_cast<int>(at));
        const Gaps after = nearest(pictures_[at].blurred(change, random), at);
        if (after.other < std::min(after.own, before_[at].other / 2)) ++excess;
        if (before_[at].other < before_[at].own) --excess;
      }
    }
    return excess > 1 + 0.03 * draws * static_cast<double>(plain_.size());
  }

 private:
  /// Squared distances, to its own class and to any other.
  struct Gaps {
    float own = std::numeric_limits<float>::infinity();
    float other = own;
  };

  [[nodiscard]] Gaps nearest(std::span<const float> version, std::size_t of) const {
    Gaps found;
    for (std::size_t at = 0; at < plain_.size(); ++at) {
      float& least = classes_[at] == classes_[of] ? found.own : found.other;
      if (at != of) least = std::min(least, find_nearest(version, plain_[at]).distance);
    }
    return found;
  }

  std::vector<Thumbnail> pictures_;
  std::vector<std::vector<float>> plain_;
  std::vector<std::int32_t> classes_;
  std::vector<Gaps> before_;
};

ops::Augmentation harmless_moves(const PictureNeighbours& neighbours) {
  ops::Augmentation moves{.shift = 0.08, .crop = 0.12, .turn = 12};
  if (neighbours.confuses({.shift = moves.shift})) moves.shift = 0;
  if (neighbours.confuses({.crop = moves.crop})) moves.crop = 0;
  if (neighbours.confuses({.turn = moves.turn})) moves.turn = 0;
  return moves;
}

}  // namespace

PictureTraits find_picture_traits(const Examples& pictures, std::span<const std::int32_t> classes,
                                  std::span<const Row> rows) {
  // A number to be predicted may well be a position, a size or an angle.
  if (classes.empty()) return {};
  const std::vector<Row> sample = spread_sample(rows, 500);
  double smoothness = 0;
  double blank_share = 0;
  std::map<std::int32_t, Leaning> leanings;
  for (const Row row : sample) {
    const Thumbnail thumbnail(pictures, row);
    smoothness += thumbnail.smoothness();
    blank_share += thumbnail.blank_share();
    leanings[classes[row]].add(thumbnail.asymmetry());
  }
  const auto count = static_cast<double>(sample.size());
  if (smoothness <= 0.3 * count) return {};
  const PictureNeighbours neighbours(pictures, classes, spread_sample(rows, 150));
  const double guessing_error = 1 - 1 / static_cast<double>(leanings.size());
  PictureTraits traits{.are_smooth = true,
                       .are_drawings = blank_share > 0.7 * count,
                       .vary_in_place = neighbours.error() > guessing_error / 2,
                       .harmless = harmless_moves(neighbours)};
  traits.harmless.flip =
      std::ranges::none_of(leanings, [](const auto& entry) { return entry.second.is_clear(); });
  return traits;
}

}  // namespace netling
