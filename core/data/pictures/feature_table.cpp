#include "data/pictures/feature_table.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/pictures/scaling.h"
#include "data/store.h"

namespace netling {

struct FeatureTable::Kept {
  FeatureExtractor::Shared extractor;
  Frame frame;
  std::vector<float> values;
  std::vector<bool> is_done;
  std::size_t done = 0;
  std::recursive_mutex mutex;
};

namespace {

/// Guards every data set's list of tables.
std::mutex& feature_lists_mutex() {
  static std::mutex mutex;
  return mutex;
}

/// Arrays of images reach the base from their own size. A flat row may stand for a picture.
Frame frame_for_features(const Dataset& data, Frame training, Shape base) {
  const Shape given = data.inputs().shape;
  if (is_picture(given)) {
    return data.origin() == Dataset::Origin::pictures ? training : Frame{given, training.fit};
  }
  for (const Shape shape : {training.shape, base}) {
    if (!given.is_image && given.size() == shape.size()) return {shape, training.fit};
  }
  refuse(code::bad_data, {"The model reads grey or colour pictures, but these rows have shape ",
                          shape_json(given).dump(), "."});
}

std::vector<std::uint8_t> scale_each(std::span<const std::uint8_t> pictures, Shape from, Frame to) {
  const auto given = static_cast<std::size_t>(from.size());
  const auto wanted = static_cast<std::size_t>(to.shape.size());
  std::vector<std::uint8_t> scaled(pictures.size() / given * wanted);
  for (std::size_t at = 0; at < pictures.size() / given; ++at) {
    scale_picture(pictures.subspan(at * given, given), from,
                  std::span(scaled).subspan(at * wanted, wanted), to.shape, to.fit);
  }
  return scaled;
}

}  // namespace

std::shared_ptr<KeptFeatures>& Dataset::kept_features() const { return store_->features; }

std::vector<float> extract_features(const FeatureExtractor& extractor,
                                    std::span<const std::uint8_t> pictures, Frame frame) {
  std::vector<float> features(pictures.size() / frame.shape.size() * extractor.output().size());
  extractor.run(scale_each(pictures, frame.shape, {extractor.input(), frame.fit}), features);
  return features;
}

FeatureTable::FeatureTable(Dataset data, FeatureExtractor::Shared extractor, Frame frame)
    : data_(std::move(data)) {
  frame = frame_for_features(data_, frame, extractor->input());
  const std::scoped_lock lock(feature_lists_mutex());
  std::shared_ptr<KeptFeatures>& list = data_.kept_features();
  if (!list) list = std::make_shared<KeptFeatures>();
  const double bytes =
      static_cast<double>(data_.rows()) * extractor->output().size() * sizeof(float);
  double held = 0;
  for (const std::shared_ptr<Kept>& table : list->tables) {
    if (table->frame == frame && table->extractor->key() == extractor->key()) kept_ = table;
    held += static_cast<double>(table->values.size() * sizeof(float));
  }
  if (kept_) return;

  if (bytes > limits::working_bytes) {
    refuse_at(code::over_limit, {"base"},
              {"the features of ", counted(data_.rows(), "picture"),
               " would take more than the limit of ", limits::working_bytes >> 20, " MB."},
              {"Use fewer pictures, or leave the whole base frozen."});
  }
  if (held + bytes > limits::working_bytes) list->tables.clear();
  kept_ = std::make_shared<Kept>();
  kept_->values.resize(data_.rows() * extractor->output().size());
  kept_->is_done.resize(data_.rows());
  kept_->extractor = std::move(extractor);
  kept_->frame = frame;
  list->tables.push_back(kept_);
}

FeatureExtractor::Shared FeatureTable::find_extractor(const Dataset& data, std::string_view key) {
  const std::scoped_lock lock(feature_lists_mutex());
  if (!data.kept_features()) return nullptr;
  for (const std::shared_ptr<Kept>& table : data.kept_features()->tables) {
    if (table->extractor->key() == key) return table->extractor;
  }
  return nullptr;
}

double FeatureTable::advance() {
  const std::scoped_lock lock(kept_->mutex);
  std::vector<Row> rows = missing();
  rows.resize(std::min<std::size_t>(rows.size(), kept_->extractor->batch_size()));
  if (!rows.empty()) keep(rows, extract_features(*kept_->extractor, pictures(rows), frame()));
  return static_cast<double>(kept_->done) / static_cast<double>(data_.rows());
}

std::shared_ptr<const std::vector<float>> FeatureTable::complete() {
  while (advance() < 1) {
  }
  return {kept_, &kept_->values};
}

std::vector<Row> FeatureTable::missing() const {
  const std::scoped_lock lock(kept_->mutex);
  std::vector<Row> rows;
  for (Row row = 0; row < data_.rows(); ++row) {
    if (!kept_->is_done[row]) rows.push_back(row);
  }
  return rows;
}

Frame FeatureTable::frame() const { return kept_->frame; }

std::vector<std::uint8_t> FeatureTable::pictures(std::span<const Row> rows) const {
  const Shape given = data_.inputs().shape;
  return scale_each(picture_bytes(data_, rows), given.is_image ? given : frame().shape, frame());
}

void FeatureTable::keep(std::span<const Row> rows, std::span<const float> features) {
  const auto size = static_cast<std::size_t>(kept_->extractor->output().size());
  const auto is_outside = [&](Row row) { return row >= data_.rows(); };
  if (features.size() != rows.size() * size || std::ranges::any_of(rows, is_outside)) {
    refuse(code::bad_argument, {"These features are not those of these rows."});
  }
  if (!std::ranges::all_of(features, [](float number) { return std::isfinite(number); })) {
    refuse_at(code::bad_model, {"base"}, {"its weights are so large that the features overflow."},
              {"Use other weights."});
  }
  const std::scoped_lock lock(kept_->mutex);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (kept_->is_done[rows[at]]) continue;
    std::ranges::copy(features.subspan(at * size, size), &kept_->values[rows[at] * size]);
    kept_->is_done[rows[at]] = true;
    ++kept_->done;
  }
}

}  // namespace netling
