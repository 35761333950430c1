#include "ops/listed_conv2d.h"

#include <algorithm>
#include <utility>

namespace netling::ops {
namespace {

/// Entries in one filter's list: enough to make starting a list cheap, and few enough that their
/// patches stay in the cache from one filter to the next.
constexpr int most_listed = 192;

}  // namespace

void ListedConv2d::prepare(ListedState& state, const Room& room, std::vector<int> positions) const {
  Conv2d::prepare(state, room, std::move(positions));
  if (!room.has_backward) return;
  state.by_thread = std::vector<ThreadLists>(room.threads);
  for (ThreadLists& own : state.by_thread) {
    own.lists.reserve(panels().columns, std::max(most_listed, images_in_part(room.rows)));
  }
}

void ListedConv2d::add_gradients(const Flow& flow, Piece images, float* sums) const {
  ListedState& state = flow.state<ListedState>();
  Nonzeros& lists = state.by_thread[images.thread].lists;
  const int most = std::max(most_listed / images.count(), 1);
  for (int first = 0; first < output.shape.pixels(); first += most) {
    const int end = std::min(first + most, output.shape.pixels());
    for (int filter = 0; filter < panels().columns; ++filter) {
      list_gradients(lists, filter, flow, images, first, end);
    }
    state.patches.add_listed(lists.from(0), panels().columns, flow.input().top(images.end).data,
                             {sums, transposed_stride()}, transposed_weights(state),
                             flow.input_gradient().data);
  }
}

void ListedConv2d::set_weight_gradient(const Flow& flow, float* total) const {
  each_weight(flow.state<State>(),
              [total, gradient = flow.gradients[0]](int index, int transposed) {
                gradient[index] = total[transposed];
              });
}

}  // namespace netling::ops
