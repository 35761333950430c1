#include "ops/activation.h"

#include <utility>

namespace netling::ops {
namespace {

/// The same function for every number.
class Activate final : public Operation {
 public:
  Activate(Layout layout, NamedFunction function)
      : Operation(layout, layout),
        name_(std::move(function.name)),
        function_(std::move(function.function)),
        in_place_(!function_->needs_sums()) {}

  [[nodiscard]] std::string_view kind() const override { return "activation"; }
  void describe(const Attributes& attributes) const override { attributes.set("name", name_); }
  [[nodiscard]] std::string_view activation_name(int /*unit*/) const override { return name_; }

  void forward(const Pass& pass, const Flow& flow) const override {
    each_range(pass, flow.input().stride, [&](int at, int count) {
      function_->forward(flow.input().top(pass.rows).data + at,
                         flow.output.top(pass.rows).data + at, count);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    each_range(pass, flow.input().stride, [&](int at, int count) {
      const auto part_of = [&](const Matrix& matrix) { return matrix.top(pass.rows).data + at; };
      function_->backward(part_of(in_place_ ? flow.output : flow.input()),
                          part_of(flow.output_gradient), part_of(flow.input_gradient()), count);
    });
  }

  [[nodiscard]] bool works_in_place() const override { return in_place_; }
  [[nodiscard]] const Activation* activation() const override { return function_.get(); }
  [[nodiscard]] Shared after_max_pooling(Layout pooled) const override {
    return function_->never_falls() ? activate(pooled, {name_, function_}) : nullptr;
  }

 private:
  template <class Visit>
  void each_range(const Pass& pass, int stride, Visit visit) const {
    const std::int64_t cost = element_cost * pass.rows * stride;
    if (pass.pool->shares(cost)) return share_ranges(pass, stride, cost, visit);
    visit(0, pass.rows * stride);
  }

  /// Threads take the numbers that they wrote: a wide linear operation's by panel, and others by
  /// row. Inlined, setting this up would slow the small networks that never get here.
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

  std::string name_;
  std::shared_ptr<const Activation> function_;
  bool in_place_;
};

/// A function for each neuron or channel. Each gets its own numbers, copied side by side.
class ActivateEach final : public Operation {
 public:
  ActivateEach(Layout layout, std::vector<NamedFunction> functions)
      : Operation(layout, layout), functions_(std::move(functions)) {}

  [[nodiscard]] std::string_view kind() const override { return "activationEach"; }
  void describe(const Attributes& attributes) const override {
    for (const NamedFunction& each : functions_) attributes.append("names", each.name);
  }
  [[nodiscard]] std::string_view activation_name(int unit) const override {
    return functions_[unit].name;
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->values.resize(padded(room.rows * input.shape.pixels()));
    state->gradient.resize(state->values.size());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    Buffer& values = flow.state<State>().values;
    for (int unit = 0; unit < input.shape.channels; ++unit) {
      const int count = take(flow.input(), unit, pass.rows, values);
      functions_[unit].function->forward(values.data(), values.data(), count);
      put(values, flow.output, unit, pass.rows);
    }
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    Buffer& values = flow.state<State>().values;
    Buffer& gradient = flow.state<State>().gradient;
    for (int unit = 0; unit < input.shape.channels; ++unit) {
      const Activation& function = *functions_[unit].function;
      take(function.needs_sums() ? flow.input() : flow.output, unit, pass.rows, values);
      const int count = take(flow.output_gradient, unit, pass.rows, gradient);
      function.backward(values.data(), gradient.data(), gradient.data(), count);
      put(gradient, flow.input_gradient(), unit, pass.rows);
    }
  }

 private:
  struct State final : Workspace {
    Buffer values;
    Buffer gradient;
  };

  /// Calls `visit(number, at)` for each of one unit's numbers, and returns how many there are.
  template <class Visit>
  int each(Matrix matrix, int unit, int rows, Visit visit) const {
    int at = 0;
    for (int row = 0; row < rows; ++row) {
      for (int pixel = 0; pixel < input.shape.pixels(); ++pixel) {
        visit(matrix.at(row, pixel * input.pitch + unit), at++);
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

  std::vector<NamedFunction> functions_;
};

class Softmax final : public Operation {
 public:
  explicit Softmax(Layout layout) : Operation(layout, layout) {}

  [[nodiscard]] std::string_view kind() const override { return "softmax"; }
  [[nodiscard]] std::string_view activation_name(int /*unit*/) const override { return kind(); }

  void forward(const Pass& pass, const Flow& flow) const override {
    const int rows = padded(pass.rows);
    netling::softmax(flow.input().top(rows), flow.output.top(rows), pass.rows,
                     input.shape.channels);
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    const int rows = padded(pass.rows);
    softmax_backward(flow.output.top(rows), flow.output_gradient.top(rows),
                     flow.input_gradient().top(rows), pass.rows, input.shape.channels);
  }

  [[nodiscard]] bool works_in_place() const override { return true; }
};

}  // namespace

Operation::Shared activate(Layout layout, NamedFunction function) {
  return std::make_shared<Activate>(layout, std::move(function));
}

Operation::Shared activate_each(Layout layout, std::vector<NamedFunction> functions) {
  return std::make_shared<ActivateEach>(layout, std::move(functions));
}

Operation::Shared softmax(Layout layout) { return std::make_shared<Softmax>(layout); }

}  // namespace netling::ops
