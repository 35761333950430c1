#include "network/layers/activation.h"

#include <algorithm>
#include <array>
#include <utility>

namespace netling {
namespace {

/// The same function for every number.
class Activate final : public Layer {
 public:
  Activate(Layout layout, std::shared_ptr<const Activation> function)
      : Layer(layout, layout),
        function_(std::move(function)),
        in_place_(!function_->needs_sums()) {}

  void forward(const Pass& pass, const Flow& flow) override {
    each_range(pass, flow.input.stride, [this, &flow](int at, int count) {
      function_->forward(flow.input.data + at, flow.output.data + at, count);
    });
  }

  void backward(const Pass& pass, const Flow& flow) override {
    each_range(pass, flow.input.stride, [this, &flow](int at, int count) {
      const float* const values = in_place_ ? flow.output.data : flow.input.data;
      function_->backward(values + at, flow.output_gradient.data + at,
                          flow.input_gradient.data + at, count);
    });
  }

  [[nodiscard]] bool works_in_place() const override { return in_place_; }
  [[nodiscard]] const Activation* activation() const override { return function_.get(); }

 private:
  template <class Visit>
  void each_range(const Pass& pass, int stride, Visit visit) const {
    const std::int64_t cost = element_cost * pass.rows * stride;
    if (pass.pool->shares(cost)) return share_ranges(pass, stride, cost, visit);
    visit(0, pass.rows * stride);
  }

  /// Threads take the numbers that they wrote: a wide dense layer's by panel, and others by row.
  /// Inlined, setting this up would slow the small networks that never get here.
  template <class Visit>
  [[gnu::noinline]] void share_ranges(const Pass& pass, int stride, std::int64_t cost,
                                      Visit visit) const {
    if (input.shape.is_image || stride < 8 * Panels::full_width) {
      return pass.pool->run({.count = pass.rows, .cost = cost}, [&](Piece piece) {
        visit(piece.first * stride, piece.count() * stride);
      });
    }
    pass.pool->run({1, input.pitch, 2 * Panels::full_width, cost}, [&](Piece piece) {
      for (int row = 0; row < pass.rows; ++row) visit(row * stride + piece.first, piece.count());
    });
  }

  std::shared_ptr<const Activation> function_;
  bool in_place_;
};

/// A function for each neuron or channel. Each gets its own numbers, copied side by side.
class ActivateEach final : public Layer {
 public:
  ActivateEach(Layout layout, std::vector<std::shared_ptr<const Activation>> functions)
      : Layer(layout, layout), functions_(std::move(functions)) {}

  void reserve(const Room& room) override {
    const std::size_t size = padded(room.rows * input.shape.pixels());
    values_.resize(std::max(values_.size(), size));
    gradient_.resize(values_.size());
  }

  void forward(const Pass& pass, const Flow& flow) override {
    for (int unit = 0; unit < input.shape.channels; ++unit) {
      const int count = take(flow.input, unit, pass.rows, values_);
      functions_[unit]->forward(values_.data(), values_.data(), count);
      put(values_, flow.output, unit, pass.rows);
    }
  }

  void backward(const Pass& pass, const Flow& flow) override {
    for (int unit = 0; unit < input.shape.channels; ++unit) {
      const Activation& function = *functions_[unit];
      take(function.needs_sums() ? flow.input : flow.output, unit, pass.rows, values_);
      const int count = take(flow.output_gradient, unit, pass.rows, gradient_);
      function.backward(values_.data(), gradient_.data(), gradient_.data(), count);
      put(gradient_, flow.input_gradient, unit, pass.rows);
    }
  }

 private:
  /// Calls `visit(number, at)` for each of one unit's numbers, and returns how many there are.
  template <class Visit>
  int each(Matrix matrix, int unit, int rows, Visit visit) const {
    int at = 0;
    for (int row = 0; row < rows; ++row) {
      for (int pixel = 0; pixel < input.shape.pixels(); ++pixel) {
        visit(matrix.row(row)[pixel * input.pitch + unit], at++);
      }
    }
    return at;
  }

  int take(Matrix from, int unit, int rows, Buffer& to) const {
    return padded(each(from, unit, rows, [&](float number, int at) { to[at] = number; }));
  }

  void put(const Buffer& from, Matrix to, int unit, int rows) const {
    each(to, unit, rows, [&](float& number, int at) { number = from[at]; });
  }

  std::vector<std::shared_ptr<const Activation>> functions_;
  Buffer values_;
  Buffer gradient_;
};

class Softmax final : public Layer {
 public:
  explicit Softmax(Layout layout) : Layer(layout, layout) {}

  void forward(const Pass& pass, const Flow& flow) override {
    softmax(flow.input, flow.output, pass.rows, input.shape.channels);
  }

  void backward(const Pass& pass, const Flow& flow) override {
    softmax_backward(flow.output, flow.output_gradient, flow.input_gradient, pass.rows,
                     input.shape.channels);
  }

  [[nodiscard]] bool works_in_place() const override { return true; }
};

}  // namespace

Settings for_neuron(const Settings& setting, int unit, int units) {
  if (!setting.is_list()) return setting;
  if (setting.size() != units) {
    setting.refuse({"this list has ", setting.size(), " entries, but the layer has ", units,
                    " units. Give one for each."});
  }
  return setting[unit];
}

void add_activation(Builder& builder, const Settings& activation) {
  const Layout layout = builder.layout();
  if (activation.is_list()) {
    std::vector<std::shared_ptr<const Activation>> functions;
    for (int unit = 0; unit < layout.shape.channels; ++unit) {
      const Settings name = for_neuron(activation, unit, layout.shape.channels);
      if (name.text() == "softmax") name.refuse({"softmax is for a whole layer. Name it alone."});
      functions.push_back(builder.registry().activation(name));
    }
    builder.add(std::make_unique<ActivateEach>(layout, std::move(functions)));
  } else if (activation.text() == "softmax") {
    if (layout.shape.is_image || layout.shape.channels < 2) {
      activation.refuse(
          {"softmax needs a dense layer of two or more units. For one, use sigmoid."});
    }
    builder.add(std::make_unique<Softmax>(layout));
  } else if (activation.text() != "linear") {
    builder.add(std::make_unique<Activate>(layout, builder.registry().activation(activation)));
  }
}

}  // namespace netling
