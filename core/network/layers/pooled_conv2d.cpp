#include "network/layers/pooled_conv2d.h"

#include <algorithm>
#include <cstring>
#include <typeinfo>
#include <utility>

#include "compute/simd.h"
#include "network/layers/conv2d.h"

namespace netling {
namespace {

/// Its positions run window by window, and its ∂weights are summed as turned matrices.
class PooledConv2d final : public Conv2d {
 public:
  PooledConv2d(Conv2d&& plain, Layout pooled, int size, int stride)
      : Conv2d(std::move(plain)), size_(size), pool_stride_(stride) {
    output = pooled;
  }

  void reserve(const Room& room) override {
    Conv2d::reserve(room);
    scratch_.resize(room.threads);
    for (Scratch& scratch : scratch_) {
      scratch.sums.resize(static_cast<std::size_t>(windows_at_once()) * area() * panels().width(0));
      if (!room.learns) continue;
      scratch.lists.reserve(panels().columns, std::max(most_listed, group_size(room.rows)));
    }
    if (!room.learns) return;
    winners_.resize(
        std::max(winners_.size(), static_cast<std::size_t>(room.rows) * output.stride()));
  }

  void forward(const Pass& pass, const Flow& flow) override {
    const int most = windows_at_once();
    pass.pool->run({pass.rows, output.shape.pixels(), most, cost(pass)}, [&](Piece piece) {
      const int row = piece.part * flow.output.stride;
      for (int first = piece.first; first < piece.end; first += most) {
        const int windows = std::min(most, piece.end - first);
        for (int panel = 0; panel < panels().count(); ++panel) {
          const Matrix sums{scratch_[piece.thread].sums.data(), panels().width(panel)};
          find_sums(pass, flow.input.row(piece.part), panel, first * area(), windows * area(),
                    sums);
          const int at = row + first * output.pitch + panel * Panels::full_width;
          keep_largest(sums, first, windows, flow.output.data + at,
                       pass.training ? &winners_[at] : nullptr);
        }
      }
    });
  }

 private:
  /// Entries in one filter's list: enough to make starting a list cheap, and few enough that their
  /// patches stay in the cache from one filter to the next.
  static constexpr int most_listed = 192;

  struct alignas(64) Scratch {
    Buffer sums;  // [windows_at_once()][area()][a panel]
    Nonzeros lists;
  };

  [[nodiscard]] int area() const { return size_ * size_; }
  /// About 96 positions, which are whole register tiles and 12 KB.
  [[nodiscard]] int windows_at_once() const { return std::max(96 / area(), 1); }

  [[nodiscard]] std::vector<int> find_positions() const override {
    std::vector<int> positions;
    for (int window = 0; window < output.shape.pixels(); ++window) {
      const int top = window / output.shape.width * pool_stride_;
      const int left = window % output.shape.width * pool_stride_;
      for (int at = 0; at < area(); ++at) {
        positions.push_back(position(top + at / size_, left + at % size_));
      }
    }
    return positions;
  }

  /// Writes the largest of each window's sums and, unless that is null, the position of the first
  /// that reached it.
  [[gnu::noinline]] void keep_largest(Matrix sums, int first, int windows, float* largest,
                                      int* winners) const {
    const int count = area();
    const int pitch = output.pitch;
    const int* positions = &patches().positions[first * count];
    for (int window = 0; window < windows; ++window, positions += count) {
      for (int column = 0; column < sums.stride; column += lanes) {
        const Matrix rivals = sums.from(window * count, column);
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

  void add_gradients(const Flow& flow, Piece images, float* sums) override {
    Nonzeros& lists = scratch_[images.thread].lists;
    const int most = std::max(most_listed / images.count(), 1);
    for (int first = 0; first < output.shape.pixels(); first += most) {
      const int end = std::min(first + most, output.shape.pixels());
      for (int filter = 0; filter < panels().columns; ++filter) {
        list_winners(lists, filter, flow, images, first, end);
      }
      patches().add_listed(lists.from(0), panels().columns, flow.input.data,
                           {sums, turned_stride()}, turned_weights(), flow.input_gradient.data);
    }
  }

  /// Lists one filter's gradients in some windows, by where their patches lie in the batch.
  [[gnu::noinline]] void list_winners(Nonzeros& lists, int filter, const Flow& flow,
                                      const Piece images, int first, int end) const {
    const Matrix gradient = flow.output_gradient;
    const int image_stride = flow.input.stride;
    const int pitch = output.pitch;
    const int* const winners = winners_.data();
    lists.list_by(filter, [&](auto offer) {
      for (int row = images.first; row < images.end; ++row) {
        const int start = row * gradient.stride + filter;
        for (int at = start + first * pitch; at < start + end * pitch; at += pitch) {
          offer(row * image_stride + winners[at], gradient.data[at]);
        }
      }
    });
  }

  void sum_groups(const Pass& pass, Matrix sums, int groups) const override {
    sum_rows(sums, groups, turned_size(), nullptr, sums.data);
    each_weight([&](int index, int turned) { pass.gradients[index] = sums.data[turned]; });
  }

  int size_;
  int pool_stride_;
  std::vector<int> winners_;      // laid out as the output
  std::vector<Scratch> scratch_;  // for each thread
};

}  // namespace

bool pool_in_convolution(Builder& builder, Layout pooled, int size, int stride) {
  // Windows that overlap would have their sums worked out several times.
  if (!builder.may_merge() || size < 2 || stride < size) return false;
  auto stage = builder.layers.rbegin();
  if (stage == builder.layers.rend()) return false;
  const Activation* const activation = (*stage)->activation();
  if (activation != nullptr && activation->never_falls()) ++stage;
  Layer& plain = **stage;
  if (typeid(plain) != typeid(Conv2d)) return false;

  *stage = std::make_unique<PooledConv2d>(static_cast<Conv2d&&>(plain), pooled, size, stride);
  if (activation != nullptr) builder.layers.back()->input = builder.layers.back()->output = pooled;
  builder.merged(pooled);
  return true;
}

}  // namespace netling
