#include "data/pictures/bursts.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "data/pictures/derived.h"
#include "data/pictures/likeness.h"
#include "data/table.h"

// A burst is not told by nearness alone: two people's 1s are as near as two shots from a shaking
// hand. It is a cluster whose pictures are much nearer to each other than to any other. The
// distances here were tuned on photos, MNIST and Fashion-MNIST, with and without made-up bursts.
namespace netling {
namespace {

/// Different photos are 0.5 or more apart. A shake by 3% of the width moves one by 0.2 to 0.4.
constexpr float longest_burst_step = 0.5F;
/// For a whole class, which has nothing around it to be apart from.
constexpr float longest_class_step = 0.3F;
/// One each for training, validation and the test.
constexpr std::size_t fewest_bursts = 3;
constexpr std::size_t stretches_in_class = 10;

/// Whether pictures that steps of `inside` join are a burst, if the next is `outside` from them.
bool stands_apart(float inside, float outside) {
  return inside <= longest_burst_step && outside > std::min(4 * inside, 1.15F * inside + 0.2F);
}

float median_distance(std::vector<float> distances) {
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

/// A film drifts, and need not stand apart. It shows in files that are far more like the next one
/// than like any other. Their links count as no distance.
void link_film_frames(std::span<const Thumbnail> pictures, std::vector<PictureLink>& links) {
  constexpr Row fewest_frames = 12;
  const auto count = static_cast<Row>(pictures.size());
  if (count < fewest_frames) return;
  std::vector<float> to_next;
  std::vector<float> to_any;
  for (Row row = 0; row + 1 < count; ++row) {
    to_next.push_back(pictures[row].distance(pictures[row + 1]));
    to_any.push_back(pictures[row].distance(pictures[(row + count / 2) % count]));
  }
  const float usual = median_distance(to_next);
  if (2.5F * usual > median_distance(to_any)) return;
  for (Row row = 0; row + 1 < count; ++row) {
    if (to_next[row] <= std::min(5 * usual, longest_burst_step)) links.push_back({0, row, row + 1});
  }
}

/// Single-linkage clusters: first each picture alone, and then each merger of two earlier ones.
class ClusterTree {
 public:
  ClusterTree(std::size_t pictures, std::vector<PictureLink> links)
      : pictures_(pictures), clusters_(pictures) {
    std::ranges::sort(links);
    std::vector<Row> latest(2 * pictures);  // Leads from a cluster to the largest that it is in.
    std::iota(latest.begin(), latest.end(), Row{0});
    const auto largest_around = [&](Row at) {
      for (; latest[at] != at; at = latest[at]) latest[at] = latest[latest[at]];
      return at;
    };
    for (const PictureLink& link : links) {
      const Row one = largest_around(link.one);
      const Row other = largest_around(link.other);
      if (one == other) continue;
      const auto merged = static_cast<Row>(clusters_.size());
      clusters_[one].parent = clusters_[other].parent = latest[one] = latest[other] = merged;
      clusters_.push_back({merged, link.distance});
    }
  }

  /// The longest step that it takes to join all the pictures.
  [[nodiscard]] float longest_step() const { return clusters_.back().longest_step; }

  /// For each picture, the largest cluster around it that stands apart, or else itself.
  [[nodiscard]] std::vector<Row> bursts() const {
    std::vector<Row> burst_of(clusters_.size());
    std::vector<bool> is_in_burst(clusters_.size());
    std::iota(burst_of.begin(), burst_of.end(), Row{0});
    for (std::size_t at = clusters_.size() - 1; at-- > 0;) {
      const Row parent = clusters_[at].parent;
      if (is_in_burst[parent]) burst_of[at] = burst_of[parent];
      is_in_burst[at] = is_in_burst[parent] ||
                        stands_apart(clusters_[at].longest_step, clusters_[parent].longest_step);
    }
    burst_of.resize(pictures_);
    return burst_of;
  }

 private:
  struct Cluster {
    Row parent = 0;
    float longest_step = 0;
  };

  std::size_t pictures_;
  std::vector<Cluster> clusters_;
};

/// Gives the rows of one class their codes. False if it has too few bursts to keep them whole.
bool code_bursts(const Examples& inputs, std::span<const Row> rows, std::span<std::int32_t> codes) {
  const auto size = static_cast<std::size_t>(inputs.shape.size());
  const std::size_t count = rows.size();
  std::vector<Thumbnail> pictures;
  pictures.reserve(count);
  for (const Row row : rows)
    pictures.emplace_back(inputs.bytes.subspan(row * size, size), inputs.shape);
  std::vector<PictureLink> links = shortest_links(pictures);
  link_film_frames(pictures, links);
  const ClusterTree tree(count, std::move(links));
  const std::vector<Row> burst_of = tree.bursts();

  std::vector<std::size_t> sizes(2 * count);
  std::vector<Row> first_row(2 * count);
  std::size_t bursts = 0;
  for (std::size_t at = 0; at < count; ++at) {
    if (sizes[burst_of[at]]++ > 0) continue;
    first_row[burst_of[at]] = rows[at];
    ++bursts;
  }
  // Several takes in one room are a cluster too, but can be held out one by one.
  const bool is_one_burst = tree.longest_step() <= longest_class_step && 2 * bursts > count;
  const bool can_hold_out =
      !is_one_burst && bursts >= fewest_bursts && 3 * std::ranges::max(sizes) <= 2 * count;

  const std::size_t stretch = (count + stretches_in_class - 1) / stretches_in_class;
  for (std::size_t at = 0; at < count; ++at) {
    if (can_hold_out && sizes[burst_of[at]] == 1) continue;
    const Row first = can_hold_out ? first_row[burst_of[at]] : rows[at - at % stretch];
    codes[rows[at]] = static_cast<std::int32_t>(first);
  }
  return can_hold_out;
}

Bursts search_for_bursts(const Dataset& data) {
  Bursts bursts{std::vector<std::int32_t>(data.rows(), -1), {}};
  if (data.table().columns.empty()) return bursts;
  const Column& labels = data.table().columns[0];
  std::vector<std::vector<Row>> classes(labels.values.size());
  for (Row row = 0; row < data.rows(); ++row) {
    if (labels.values.codes[row] >= 0) classes[labels.values.codes[row]].push_back(row);
  }
  for (const std::vector<Row>& rows : classes) {
    if (rows.size() >= fewest_bursts && !code_bursts(data.inputs(), rows, bursts.codes)) {
      bursts.uniform_classes.push_back(labels.spelling(rows[0]));
    }
  }
  return bursts;
}

}  // namespace

const Bursts& find_bursts(const Dataset& data) {
  DerivedPictures& derived = *data.derived_pictures();
  const std::scoped_lock lock(derived.mutex);
  if (!derived.bursts) derived.bursts = search_for_bursts(data);
  return *derived.bursts;
}

}  // namespace netling
