#include "data/pictures/derived.h"

#include <memory>
#include <span>

#include "common/error.h"
#include "common/limits.h"
#include "data/pictures/scaling.h"
#include "data/store.h"

namespace netling {
namespace {

Dataset scale_all_pictures(const Dataset& data, Frame frame) {
  const Examples given = data.inputs();
  const auto from = static_cast<std::size_t>(given.shape.size());
  const auto to = static_cast<std::size_t>(frame.shape.size());
  check_limit(static_cast<double>(given.count) * frame.shape.size(), limits::working_bytes,
              "bytes of pixels");
  const auto store = std::make_shared<Dataset::Store>();
  store->kind = Dataset::Kind::images;
  store->origin = data.origin();
  store->table.rows = given.count;
  store->shape = frame.shape;
  store->fit = frame.fit;
  store->bytes.resize(given.count * to);
  for (std::size_t row = 0; row < given.count; ++row) {
    scale_picture(given.bytes.subspan(row * from, from), given.shape,
                  std::span(store->bytes).subspan(row * to, to), frame.shape, frame.fit);
  }
  return Dataset(store);
}

}  // namespace

bool has_pictures(const Dataset& data) {
  return is_picture(data.inputs().shape) && !data.inputs().bytes.empty();
}

Dataset scaled_pictures(const Dataset& data, Frame frame) {
  if (data.frame().shape == frame.shape) return data;
  DerivedPictures* const derived = data.derived_pictures();
  if (derived == nullptr) return scale_all_pictures(data, frame);
  const std::scoped_lock lock(derived->mutex);
  if (!derived->scaled || derived->scaled->frame() != frame) {
    derived->scaled.reset();  // before the memory for the next is taken
    derived->scaled = scale_all_pictures(data, frame);
  }
  return *derived->scaled;
}

}  // namespace netling
