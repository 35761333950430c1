#include "ops/thin_conv2d.h"

#include "compute/thin.h"
#include "ops/listed_conv2d.h"

namespace netling::ops {
namespace {

class ThinConv2d final : public ListedConv2d {
 public:
  explicit ThinConv2d(const Conv2d& plain) : ListedConv2d(plain) { is_thin_ = true; }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<ListedState>();
    prepare(*state, room, positions());
    return state;
  }

 private:
  void list_gradients(Nonzeros& lists, int filter, const Flow& flow, const Piece images, int first,
                      int end) const override {
    const Strided gradient = flow.output_gradient.top(images.end).from(0, filter);
    const int image_stride = flow.input().stride;
    const int* const positions = flow.state<State>().patches.positions.data();
    lists.list_by(filter, [&](auto offer) {
      for (int row = images.first; row < images.end; ++row) {
        for (int at = first; at < end; ++at) {
          offer(row * image_stride + positions[at], gradient.row(row)[at * lanes]);
        }
      }
    });
  }
};

}  // namespace

Operation::Shared thin_conv2d(const Conv2d& plain) {
  const auto [depth, filters] = plain.panels();
  // Multiply-adds of vectors for one patch. Adding up a filter's lanes takes as long as three.
  const int thin = filters * (plain.transposed_stride() / lanes + 3);
  if (filters > most_thin_columns || thin >= depth) return nullptr;
  return std::make_shared<ThinConv2d>(plain);
}

}  // namespace netling::ops
