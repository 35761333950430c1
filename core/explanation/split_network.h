#pragma once

#include <memory>
#include <span>
#include <vector>

#include "data/encoder.h"
#include "graph/executor.h"
#include "network/network.h"

namespace netling {

/// One example, as a change to another: `column` goes from the cell of row `from` to that of `to`.
struct Swap {
  int column = 0;
  Row from = 0;
  Row to = 0;
  /// Whether the change is to row `from` itself, and not to the example before.
  bool restarts = true;
};

/// A network that is cut behind the sums of its first dense layer. Each column adds its own share
/// to those, so a swap costs that column's inputs and the later layers, however wide the table is.
class SplitNetwork {
 public:
  /// Null where columns meet before that layer, or pass it by. `network` must outlive the result.
  static std::unique_ptr<SplitNetwork> of(Network& network, const Encoder& encoder);

  /// Takes the rows that swaps are among.
  void load(const Examples& examples);
  /// The sums of each example, as inputs of tail(). They last until the next call.
  Examples sums_after(std::span<const Swap> swaps);
  /// The rest of the network.
  [[nodiscard]] Network& tail() { return *tail_; }
  /// How many numbers the first dense layer reads.
  [[nodiscard]] std::size_t inputs() const { return inputs_; }

  /// `cut` is that layer's product, and `owners` has the column of each of its inputs.
  SplitNetwork(Network& network, Value cut, std::span<const int> owners, std::size_t columns);

 private:
  void apply(const Swap& swap);

  Network& network_;
  Value cut_;
  Value before_cut_;
  std::size_t inputs_;
  std::size_t units_;
  Executor head_;
  std::unique_ptr<Network> tail_;
  std::vector<std::vector<int>> places_;  // of each column's inputs
  std::vector<float> weights_;            // [input][unit]

  std::vector<float> row_inputs_;  // [row][input]
  std::vector<float> row_sums_;    // [row][unit]
  std::vector<double> running_;    // the last example's sums, in which rounding must not pile up
  std::vector<float> sums_;        // [example][unit]
};

}  // namespace netling
