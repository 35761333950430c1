#include "ops/grouped_conv2d.h"

#include <algorithm>
#include <numeric>

#include "compute/product.h"
#include "ops/convolution.h"

namespace netling::ops {
namespace {

/// A band is one, two or four groups: the fewest whose channels and filters are whole vectors. Each
/// band is a plain convolution, with weights of 0 from one group to another.
class GroupedConv2d final : public Convolution {
 public:
  GroupedConv2d(Layout input, int filters, Window kernel, int groups)
      : Convolution(input, filters, kernel, groups),
        merged_(lanes / std::gcd(lanes, std::gcd(input.shape.channels / groups, filters / groups))),
        channels_(merged_ * input.shape.channels / groups),
        filters_(merged_ * filters / groups) {}

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->positions = positions();
    state->numbers = patch_numbers(channels_);
    state->banded.resize(gradient_size());
    if (room.passes_back) state->transposed.resize(gradient_size());
    reserve_sums(*state, room);
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    each_weight([&](int index, Place place) {
      state.banded[in_banded(place)] = flow.parameters[0][index];
    });
    pass.pool->run({pass.rows, output.shape.pixels(), 48, pass.rows * cost()}, [&](Piece piece) {
      const Strided sums{flow.output.row(piece.part), output.pitch};
      each_band([&](Band band) {
        const ByOffsets patches{flow.input().row(piece.part) + band.channel,
                                &state.positions[piece.first], state.numbers.data()};
        const Strided weights{&state.banded[band.offset], filters_};
        each_panel(band.filters, [&](int column, int width) {
          const int filter = band.filter + column;
          multiply(patches,
                   {piece.count(), band.channels * taps(), width, weights.from(0, column),
                    Strided{&flow.parameters[1][filter], 0}, sums.from(piece.first, filter)});
        });
      });
      activate(flow, piece.part, piece.first, piece.count());
    });
  }

 private:
  struct State final : Sums {
    std::vector<int> positions;
    std::vector<int> numbers;  // of a band's patch
    Buffer banded;             // the weights, [band][channel][tap][filter]
    Buffer transposed;         // [band][tap][filter][channel]
  };

  struct Band {
    int offset = 0;   ///< Of its weights.
    int channel = 0;  ///< Its first.
    int filter = 0;
    int channels = 0;  ///< The last band may have fewer.
    int filters = 0;
  };

  /// Of one weight: its band, and where it is in that.
  struct Place {
    int band = 0;
    int channel = 0;
    int tap = 0;
    int filter = 0;
  };

  [[nodiscard]] int taps() const { return kernel().size * kernel().size; }
  [[nodiscard]] int band_size() const { return channels_ * taps() * filters_; }
  [[nodiscard]] int bands() const { return divide_up(groups(), merged_); }
  [[nodiscard]] int gradient_size() const override { return bands() * band_size(); }
  [[nodiscard]] std::int64_t cost() const override { return merged_ * Convolution::cost(); }

  [[nodiscard]] int in_banded(Place place) const {
    return ((place.band * channels_ + place.channel) * taps() + place.tap) * filters_ +
           place.filter;
  }
  [[nodiscard]] int in_transposed(Place place) const {
    return ((place.band * taps() + place.tap) * filters_ + place.filter) * channels_ +
           place.channel;
  }

  /// Calls `visit` with each weight's index in its panels, and its place.
  template <class Visit>
  void each_weight(Visit visit) const {
    const Panels weights = panels();
    const int group_channels = channels_ / merged_;
    for (int filter = 0; filter < weights.columns; ++filter) {
      const int first = filter % filters_ / (filters_ / merged_) * group_channels;
      for (int channel = 0; channel < group_channels; ++channel) {
        for (int tap = 0; tap < taps(); ++tap) {
          visit(weights.index(channel * taps() + tap, filter),
                Place{filter / filters_, first + channel, tap, filter % filters_});
        }
      }
    }
  }

  template <class Visit>
  void each_band(Visit visit) const {
    for (int band = 0; band < bands(); ++band) {
      visit(Band{band * band_size(), band * channels_, band * filters_,
                 std::min(channels_, input.shape.channels - band * channels_),
                 std::min(filters_, output.shape.channels - band * filters_)});
    }
  }

  /// Cuts columns into the widths that a product takes.
  template <class Visit>
  static void each_panel(int columns, Visit visit) {
    const Panels cut{0, columns};
    for (int panel = 0; panel < cut.count(); ++panel) {
      visit(panel * Panels::full_width, cut.width(panel));
    }
  }

  void transpose_weights(const Flow& flow) const override {
    Buffer& transposed = flow.state<State>().transposed;
    each_weight([&](int index, Place place) {
      transposed[in_transposed(place)] = flow.parameters[0][index];
    });
  }

  void add_gradients(const Flow& flow, Piece images, float* sums) const override {
    const State& state = flow.state<State>();
    for (int row = images.first; row < images.end; ++row) {
      each_band([&](Band band) {
        const Strided sum_gradient{flow.output_gradient.row(row) + band.filter, output.pitch};
        const ByOffsets patches{flow.input().row(row) + band.channel, state.numbers.data(),
                                state.positions.data()};
        each_panel(band.filters, [&](int column, int width) {
          const Strided out{sums + band.offset + column, filters_};
          multiply(patches, {band.channels * taps(), output.shape.pixels(), width,
                             sum_gradient.from(0, column), out, out});
        });
        if (!flow.input_gradient().empty()) add_input_gradient(flow, row, band, sum_gradient);
      });
    }
  }

  /// Each tap adds ∂sums × its weightsᵀ to the pixels that it read, a row of the image at a time.
  void add_input_gradient(const Flow& flow, int image, Band band, Strided sum_gradient) const {
    State& state = flow.state<State>();
    const int pixels = output.shape.width;
    for (int y = 0; y < output.shape.height; ++y) {
      float* const corner = flow.input_gradient().row(image) + position(y, 0) + band.channel;
      for (int tap = 0; tap < taps(); ++tap) {
        const Strided weights{&state.transposed[band.offset + tap * filters_ * channels_],
                              channels_};
        each_panel(band.channels, [&](int column, int width) {
          const Strided out{corner + state.numbers[tap] + column, position(0, 1)};
          multiply(ByRows{sum_gradient.from(y * pixels)},
                   {pixels, band.filters, width, weights.from(0, column), out, out});
        });
      }
    }
  }

  void set_weight_gradient(const Flow& flow, float* total) const override {
    each_weight(
        [&](int index, Place place) { flow.gradients[0][index] = total[in_banded(place)]; });
  }

  int merged_;    // groups in a band,
  int channels_;  // and its channels
  int filters_;
};

}  // namespace

Operation::Shared grouped_conv2d(Layout input, int filters, Window kernel, int groups) {
  return std::make_shared<GroupedConv2d>(input, filters, kernel, groups);
}

}  // namespace netling::ops
