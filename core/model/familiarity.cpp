#include "model/familiarity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/error.h"
#include "common/fields.h"
#include "common/random.h"
#include "compute/distances.h"
#include "data/encoding/fitted_base.h"
#include "data/wording.h"

// The numbers here were tuned on MNIST, Fashion-MNIST and photos of ants and bees, each against its
// own test set, the others, and its pictures inverted.
namespace netling {
namespace {

constexpr int thumbnail_side = 7;
constexpr std::size_t fewest_familiar_rows = 6;
constexpr std::size_t most_familiar_rows = 640;
constexpr std::size_t most_centres = 32;
constexpr std::size_t most_joined_centres = 4 * most_centres;
constexpr std::size_t rows_per_centre = 10;
constexpr float fewest_in_centre = 3;
/// A file holds the centres as whole numbers of this step.
constexpr float centre_step = 1.0F / 4096;

/// The number of cells along each side of the grid that a picture is averaged over.
Shape summary_shape(Shape shape, bool has_base) {
  const int side = has_base ? 1 : thumbnail_side;
  return Shape::image(std::min(shape.height, side), std::min(shape.width, side), shape.channels);
}

/// Features have length 1. For a thumbnail, a squared distance is the mean over its cells.
void append_summary(const Encoded& encoded, Row row, std::vector<float>& summaries) {
  const bool has_base = encoded.features != nullptr;
  const Examples examples =
      has_base ? Examples{.shape = encoded.shape, .values = *encoded.features} : encoded.examples();
  const Shape shape = encoded.shape;
  const Shape grid = summary_shape(shape, has_base);
  std::vector<float> sums(grid.size());
  std::vector<float> counts(grid.pixels());
  std::size_t at = std::size_t{row} * shape.size();
  // The steps of a sequence of patches lie on one another.
  for (int line = 0; line < shape.rows() * shape.height; ++line) {
    const int y = line % shape.height;
    for (int x = 0; x < shape.width; ++x) {
      const int cell = y * grid.height / shape.height * grid.width + x * grid.width / shape.width;
      ++counts[cell];
      for (int channel = 0; channel < shape.channels; ++channel) {
        sums[cell * shape.channels + channel] += examples[at++];
      }
    }
  }
  for (int one = 0; one < grid.size(); ++one) sums[one] /= counts[one / shape.channels];
  const float squares = has_base ? std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0F)
                                 : static_cast<float>(grid.size());
  const float factor = examples.factors.empty() ? 1 : examples.factors[row];
  for (const float sum : sums) {
    summaries.push_back(squares > 0 ? sum * factor / std::sqrt(squares) : 0);
  }
}

/// One round of k-means. Gives the number of points that each centre is now the mean of.
std::vector<float> move_centres(std::span<const float> points, std::size_t size,
                                std::vector<float>& centres) {
  std::vector<float> sums(centres.size());
  std::vector<float> members(centres.size() / size);
  for (std::size_t first = 0; first < points.size(); first += size) {
    const std::size_t nearest = find_nearest(points.subspan(first, size), centres).index;
    ++members[nearest];
    for (std::size_t at = 0; at < size; ++at) sums[nearest * size + at] += points[first + at];
  }
  for (std::size_t at = 0; at < centres.size(); ++at) {
    if (members[at / size] > 0) centres[at] = sums[at] / members[at / size];
  }
  return members;
}

/// A few rounds of k-means, from the first points. A model stores the centres, so one that would
/// show a single picture or two is dropped.
std::vector<float> find_centres(std::span<const float> points, std::size_t size,
                                std::size_t count) {
  std::vector<float> centres(points.data(), points.data() + count * size);
  for (int round = 0; round < 2; ++round) move_centres(points, size, centres);
  for (;;) {
    const std::vector<float> members = move_centres(points, size, centres);
    const auto smallest = std::ranges::min_element(members);
    if (*smallest >= fewest_in_centre || members.size() == 1) return centres;
    const auto width = static_cast<std::ptrdiff_t>(size);
    const auto first = centres.begin() + (smallest - members.begin()) * width;
    centres.erase(first, first + width);
  }
}

/// The squared distance within which 97% of new points lie. Each half is measured against the
/// centres of the other, as a point is always near a centre that it helped to make.
float usual_distance(std::span<const float> points, std::size_t size, std::size_t count) {
  const std::size_t middle = points.size() / size / 2 * size;
  const std::array halves{points.first(middle), points.subspan(middle)};
  std::vector<float> distances;
  for (std::size_t half = 0; half < 2; ++half) {
    const std::vector<float> centres = find_centres(halves[1 - half], size, count);
    for (std::size_t first = 0; first < halves[half].size(); first += size) {
      distances.push_back(find_nearest(halves[half].subspan(first, size), centres).distance);
    }
  }
  std::ranges::sort(distances);
  return distances[distances.size() * 97 / 100];
}

/// Distances between features vary little, and those between thumbnails a lot. The least radius is
/// for training pictures that are nearly all the same, as from a camera.
float familiar_radius(float usual, const FittedBase* base) {
  if (base == nullptr || base->mean.empty()) return std::max(2 * usual, 0.02F);
  return std::max(1.05F * usual, base->least_radius);
}

}  // namespace

std::shared_ptr<const Familiarity> Familiarity::fit(const Encoder& encoder, const Encoded& encoded,
                                                    std::span<const Row> rows) {
  if (rows.size() < fewest_familiar_rows) return nullptr;
  std::vector<Row> sample(rows.begin(), rows.end());
  Random(0).shuffle(std::span(sample));
  sample.resize(std::min(sample.size(), most_familiar_rows));
  std::vector<float> points;
  for (const Row row : sample) append_summary(encoded, row, points);
  const std::size_t size = points.size() / sample.size();
  const std::size_t count =
      std::clamp<std::size_t>(sample.size() / rows_per_centre, 2, most_centres);

  const auto fitted = std::make_shared<Familiarity>();
  fitted->centres_ = find_centres(points, size, count);
  for (float& number : fitted->centres_) number = std::round(number / centre_step) * centre_step;
  fitted->radius_ = familiar_radius(usual_distance(points, size, count), encoder.base());
  // Arrays of huge numbers overflow, and are no pictures.
  const auto is_huge = [](float number) { return !(std::abs(number) < 1e9F); };
  return is_huge(fitted->radius_) || std::ranges::any_of(fitted->centres_, is_huge) ? nullptr
                                                                                    : fitted;
}

std::shared_ptr<const Familiarity> Familiarity::joined(const Familiarity& later,
                                                       const Encoder& encoder) const {
  const std::size_t size = summary_shape(encoder.inputs().shape, encoder.base() != nullptr).size();
  const auto both = std::make_shared<Familiarity>(*this);
  both->radius_ = std::max(radius_, later.radius_);
  std::vector<float>& centres = both->centres_;
  for (std::size_t first = 0; first < later.centres_.size(); first += size) {
    const auto centre = std::span(later.centres_).subspan(first, size);
    // One that lies well within an earlier cluster adds nothing.
    if (find_nearest(centre, centres_).distance <= radius_ / 16) continue;
    centres.insert(centres.end(), centre.begin(), centre.end());
  }
  const auto most = static_cast<std::ptrdiff_t>(most_joined_centres * size);
  if (std::ssize(centres) > most) centres.erase(centres.begin(), centres.end() - most);
  return both;
}

Json Familiarity::to_json() const {
  Json json;
  json["radius"] = radius_;
  Json& centres = json["centres"];
  for (const float number : centres_) centres.push_back(as_json(number / centre_step));
  return json;
}

std::shared_ptr<const Familiarity> Familiarity::from_json(const Json& json,
                                                          const Encoder& encoder) {
  const auto stored = std::make_shared<Familiarity>();
  stored->radius_ = json.at("radius");
  stored->centres_ = read_json<std::vector<float>>(json.at("centres"));
  for (float& number : stored->centres_) number *= centre_step;
  const std::size_t size = summary_shape(encoder.inputs().shape, encoder.base() != nullptr).size();
  const std::size_t numbers = stored->centres_.size();
  if (!encoder.shape().is_image || numbers == 0 || numbers % size != 0 ||
      numbers > most_joined_centres * size) {
    refuse(code::bad_model,
           {"The model file is corrupt: its familiarity does not fit its inputs."});
  }
  return stored;
}

std::vector<std::uint8_t> Familiarity::judge(const Encoded& encoded) const {
  std::vector<std::uint8_t> unfamiliar(encoded.count);
  std::vector<float> summary;
  for (Row row = 0; row < encoded.count; ++row) {
    summary.clear();
    append_summary(encoded, row, summary);
    unfamiliar[row] = find_nearest(summary, centres_).distance > radius_ ? 1 : 0;
  }
  return unfamiliar;
}

void note_unfamiliar(std::span<const std::uint8_t> unfamiliar, const Dataset& data,
                     std::vector<std::string>& notes) {
  const auto count = static_cast<std::size_t>(std::ranges::count(unfamiliar, 1));
  if (count == 0) return;
  const auto first =
      static_cast<std::size_t>(std::ranges::find(unfamiliar, 1) - unfamiliar.begin());
  add_note(notes,
           {counted(count, "picture"), count == 1 ? " is" : " are", " unlike the training ones, ",
            count == 1 ? "namely " : "such as ",
            data.files().empty() ? join({"row ", first + 1}) : in_quotes(data.files()[first]),
            ". The column unfamiliar marks the answers that are not to be trusted."});
}

}  // namespace netling
