#include "ops/pooled_conv2d.h"

#include <algorithm>
#include <cstring>

#include "compute/product.h"
#include "compute/simd.h"
#include "ops/listed_conv2d.h"

namespace netling::ops {
namespace {

/// Its positions run window by window.
class PooledConv2d final : public ListedConv2d {
 public:
  PooledConv2d(const Conv2d& plain, Window window, Layout pooled)
      : ListedConv2d(plain), window_(window) {
    output = pooled;
  }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<PooledState>();
    prepare(*state, room, find_positions());
    state->sums.assign(room.threads, Buffer(static_cast<std::size_t>(windows_at_once()) * area() *
                                            panels().width(0)));
    if (room.has_backward)
      state->winners.resize(static_cast<std::size_t>(room.rows) * output.stride());
    return state;
  }

  [[nodiscard]] bool applies_activations() const override { return false; }
  [[nodiscard]] Shared with_max_pooling(Window /*window*/, Layout /*pooled*/) const override {
    return nullptr;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    PooledState& state = flow.state<PooledState>();
    const int most = windows_at_once();
    begin_sums(flow);
    pass.pool->run({pass.rows, output.shape.pixels(), most, pass.rows * cost()}, [&](Piece piece) {
      const int row = piece.part * flow.output.stride;
      for (int first = piece.first; first < piece.end; first += most) {
        const int windows = std::min(most, piece.end - first);
        for (int panel = 0; panel < panels().count(); ++panel) {
          const Strided sums{state.sums[piece.thread].data(), panels().width(panel)};
          find_sums(flow, piece.part, panel, first * area(), windows * area(), sums);
          const int at = row + first * output.pitch + panel * Panels::full_width;
          keep_largest(sums, &state.patches.positions[first * area()], windows,
                       flow.output.top(pass.rows).data + at,
                       state.winners.empty() ? nullptr : &state.winners[at]);
        }
      }
    });
  }

 private:
  struct PooledState final : ListedState {
    std::vector<int> winners;  // laid out as the output
    std::vector<Buffer> sums;  // for each thread, [windows_at_once()][area()][a panel]
  };

  [[nodiscard]] int area() const { return window_.size * window_.size; }
  [[nodiscard]] std::int64_t cost() const override { return Conv2d::cost() * area(); }
  /// About 96 positions, which are whole register tiles and 12 KB.
  [[nodiscard]] int windows_at_once() const { return std::max(96 / area(), 1); }

  [[nodiscard]] std::vector<int> find_positions() const {
    std::vector<int> positions;
    for (int window = 0; window < output.shape.pixels(); ++window) {
      const int top = window / output.shape.width * window_.stride;
      const int left = window % output.shape.width * window_.stride;
      for (int at = 0; at < area(); ++at) {
        positions.push_back(position(top + at / window_.size, left + at % window_.size));
      }
    }
    return positions;
  }

  /// Writes the largest of each window's sums and, unless that is null, the position of the first
  /// that reached it.
  [[gnu::noinline]] void keep_largest(Strided sums, const int* positions, int windows,
                                      float* largest, int* winners) const {
    const int count = area();
    const int pitch = output.pitch;
    for (int window = 0; window < windows; ++window, positions += count) {
      for (int column = 0; column < sums.stride; column += lanes) {
        const Strided rivals = sums.from(window * count, column);
        simd::Vec most = simd::load(rivals.data);
        simd::Ints winner = simd::Ints{} + positions[0];
        for (int at = 1; at < count; ++at) {
          const simd::Vec sum = simd::load(rivals.row(at));
          // Positions grow, and a maximum is faster than a choice by lane.
          const simd::Ints better = (sum > most) & positions[at];
          winner = winner < better ? better : winner;
          most = simd::max(most, sum);
        }
        const int to = window * pitch + column;
        simd::store(largest + to, most);
        if (winners != nullptr) std::memcpy(winners + to, &winner, sizeof winner);
      }
    }
  }

  void list_gradients(Nonzeros& lists, int filter, const Flow& flow, const Piece images, int first,
                      int end) const override {
    const Strided gradient = flow.output_gradient.top(images.end);
    const int image_stride = flow.input().stride;
    const int pitch = output.pitch;
    const int* const winners = flow.state<PooledState>().winners.data();
    lists.list_by(filter, [&](auto offer) {
      for (int row = images.first; row < images.end; ++row) {
        const int start = row * gradient.stride + filter;
        for (int at = start + first * pitch; at < start + end * pitch; at += pitch) {
          offer(row * image_stride + winners[at], gradient.data[at]);
        }
      }
    });
  }

  Window window_;
};

}  // namespace

Operation::Shared pooled_conv2d(const Conv2d& plain, Window window, Layout pooled) {
  return std::make_shared<PooledConv2d>(plain, window, pooled);
}

}  // namespace netling::ops
