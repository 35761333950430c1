#include "network/layers/pool2d.h"

#include <algorithm>

#include "compute/simd.h"
#include "network/layers/pooled_conv2d.h"
#include "network/layers/rearrange.h"

namespace netling {
namespace {

/// Windows that do not fit at the right and bottom are left out.
template <bool takes_largest>
class Pool2d final : public Layer {
 public:
  Pool2d(Layout input, Layout output, int size, int stride)
      : Layer(input, output), size_(size), stride_(stride) {}

  void reserve(const Room& /*room*/) override {
    if (!window_.empty()) return;
    for (int at = 0; at < size_ * size_; ++at) window_.push_back(input.at(at / size_, at % size_));
    for (int y = 0; y < output.shape.height; ++y) {
      for (int x = 0; x < output.shape.width; ++x) {
        for (int channel = 0; channel < input.pitch; channel += lanes) {
          corners_.push_back(input.at(y * stride_, x * stride_) + channel);
        }
      }
    }
  }

  void forward(const Pass& pass, const Flow& flow) override {
    pass.pool->run(work(pass), [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        pool(flow.input.row(row), flow.output.row(row));
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) override {
    pass.pool->run(work(pass), [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) spread(flow, row);
    });
  }

 private:
  [[nodiscard]] Work work(const Pass& pass) const {
    return {.count = pass.rows,
            .cost = element_cost * pass.rows * lanes * std::ssize(corners_) * std::ssize(window_)};
  }

  [[gnu::noinline]] void pool(const float* image, float* pooled) const {
    const std::span<const int> rest = std::span(window_).subspan(1);
    const float share = 1.0F / static_cast<float>(window_.size());
    for (const int corner : std::span(corners_)) {
      simd::Vec result = simd::load(image + corner);
      for (const int offset : rest) {
        const simd::Vec value = simd::load(image + corner + offset);
        result = takes_largest ? simd::max(result, value) : result + value;
      }
      simd::store(pooled, takes_largest ? result : result * share);
      pooled += lanes;
    }
  }

  [[gnu::noinline]] void spread(const Flow& flow, int row) const {
    const std::span<const int> window = window_;
    const float share = 1.0F / static_cast<float>(window.size());
    const float* const image = flow.input.row(row);
    const float* pooled = flow.output.row(row);
    const float* pooled_gradient = flow.output_gradient.row(row);
    float* const image_gradient = flow.input_gradient.row(row);
    std::fill_n(image_gradient, input.shape.pixels() * input.pitch, 0.0F);
    for (const int corner : std::span(corners_)) {
      const simd::Vec largest = simd::load(pooled);
      simd::Vec unspent = simd::load(pooled_gradient);
      for (const int offset : window) {
        const int at = corner + offset;
        simd::Vec part = unspent * share;
        if constexpr (takes_largest) {
          part = simd::keep(simd::load(image + at) == largest, unspent);
          unspent -= part;
        }
        simd::store(image_gradient + at, simd::load(image_gradient + at) + part);
      }
      pooled += lanes;
      pooled_gradient += lanes;
    }
  }

  int size_;
  int stride_;
  // Offsets in the input: of each output vector's window, and within a window of each pixel.
  std::vector<int> corners_;
  std::vector<int> window_;
};

template <bool takes_largest>
void build_pool2d(Builder& builder, const Settings& settings) {
  const int size = settings["size"].whole();
  builder.require_image(settings, size);
  const int stride = settings.has("stride") ? settings["stride"].whole() : size;
  const Shape image = builder.layout().shape;
  const Layout pooled = Layout::aligned(Shape::image(
      (image.height - size) / stride + 1, (image.width - size) / stride + 1, image.channels));
  if (takes_largest && pool_in_convolution(builder, pooled, size, stride)) return;
  align_pixels(builder);
  builder.add(std::make_unique<Pool2d<takes_largest>>(builder.layout(), pooled, size, stride));
}

constexpr const char* pool2d_schema = R"({
  "description": "Shrinks an image to one number for each window and channel.", "images": true,
  "properties": {
    "size": {"type": "integer", "minimum": 1, "maximum": 256, "default": 2,
      "description": "The side of each window, in pixels."},
    "stride": {"type": "integer", "minimum": 1, "maximum": 256, "advanced": true,
      "description": "How many pixels the window moves at a time. Its size if absent."}}})";

}  // namespace

const LayerType max_pool2d_type{"maxPool2d", pool2d_schema, build_pool2d<true>};
const LayerType average_pool2d_type{"averagePool2d", pool2d_schema, build_pool2d<false>};

}  // namespace netling
