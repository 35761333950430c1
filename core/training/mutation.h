#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/settings.h"
#include "graph/executor.h"
#include "network/neurons.h"

namespace netling {

/// One step of the `mutation` optimiser.
struct Mutation {
  Neurons::Place neuron;
  int source = -1;  ///< The input whose weight was changed, or −1 for the bias.
  float before = 0;
  float tried = 0;
  float loss_before = 0;
  float tried_loss = 0;
  bool kept = false;

  [[nodiscard]] float best_loss() const { return kept ? tried_loss : loss_before; }
};

/// Training without gradients. It takes the neurons in turn, changes one weight or the bias by a
/// random amount, and keeps the change only if the loss, with its penalties, fell.
class Mutator {
 public:
  [[gnu::cold]] Mutator(Network& network, const Settings& recipe);

  /// Reads `l1` and `l2`, and forgets the best loss, as the weights may have been changed.
  void configure(const Settings& recipe);
  /// Forgets the best loss and the last step.
  void forget();

  /// Tries one change of at most `factor` either way, with an executor that holds all the rows.
  const Mutation& step(const Executor& executor, const Pass& pass, float factor);

  /// The last step, as `Mutation` in bindings/types, or null.
  [[nodiscard, gnu::cold]] Json last() const;

 private:
  struct Choice {
    Neurons::Place neuron;
    int source_count = 0;
  };

  Neurons neurons_;
  std::span<float> parameters_;
  std::vector<Choice> choices_;
  float l1_ = 0;
  float l2_ = 0;
  std::optional<float> best_loss_;
  std::optional<Mutation> last_;
};

}  // namespace netling
